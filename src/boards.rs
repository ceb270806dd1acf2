//! The boards that `--board` names. Their pins are in `constraints/`.

use clap::ValueEnum;
use ocube_gen::fpga::Device;

#[derive(Clone, Copy, ValueEnum)]
pub enum BoardName {
    /// iCEBreaker: iCE40 UP5K at 12 MHz
    Icebreaker,
    /// Lattice iCE40-HX8K breakout at 12 MHz
    Hx8k,
    /// ULX3S: ECP5 85F at 25 MHz
    Ulx3s,
}

pub struct Board {
    pub name: &'static str,
    pub device: Device,
    pub clock_hz: u32,
    pub leds: u32,
    pub leds_active_low: bool,
    pub pins: &'static str,
    /// One output for each revision of the board, without which it may reload the FPGA.
    pub held_high: &'static [&'static str],
    /// The command that loads a bitstream.
    pub programmer: &'static str,
    pub flip_flops: u64,
    pub block_rams: u64,
    /// Of all its block RAMs, and the LUTs that can be RAM.
    pub ram_bits: u64,
}

impl BoardName {
    pub fn board(self) -> &'static Board {
        match self {
            Self::Icebreaker => &Board {
                name: "icebreaker",
                device: Device::Ice40("--up5k --package sg48"),
                clock_hz: 12_000_000,
                leds: 2,
                leds_active_low: true,
                pins: include_str!("../constraints/icebreaker.pcf"),
                held_high: &[],
                programmer: "iceprog",
                flip_flops: 5_280,
                block_rams: 30,
                ram_bits: 30 * 4_096,
            },
            Self::Hx8k => &Board {
                name: "hx8k",
                device: Device::Ice40("--hx8k --package ct256"),
                clock_hz: 12_000_000,
                leds: 8,
                leds_active_low: false,
                pins: include_str!("../constraints/hx8k.pcf"),
                held_high: &[],
                programmer: "iceprog",
                flip_flops: 7_680,
                block_rams: 32,
                ram_bits: 32 * 4_096,
            },
            Self::Ulx3s => &Board {
                name: "ulx3s",
                device: Device::Ecp5("--85k --package CABGA381 --speed 6"),
                clock_hz: 25_000_000,
                leds: 8,
                leds_active_low: false,
                pins: include_str!("../constraints/ulx3s.lpf"),
                held_high: &["wifi_gpio0", "wifi_gpio0_v31"],
                programmer: "openFPGALoader --board ulx3s",
                flip_flops: 83_640,
                block_rams: 208,
                ram_bits: 208 * 18_432 + 10_455 * 64,
            },
        }
    }
}

impl Board {
    pub fn megahertz(&self) -> f64 {
        f64::from(self.clock_hz) / 1e6
    }
}
