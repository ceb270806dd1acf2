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
    /// Free pins for cables to other boards, in the order of their headers.
    pub cable_pins: &'static str,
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
                // PMOD 1A, 1B and 2.
                cable_pins: "4 2 47 45 3 48 46 44 43 38 34 31 42 36 32 28 27 25 21 19 26 23 20 18",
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
                // J2.
                cable_pins: "C16 B16 D16 D14 E16 D15 F16 E14 G16 F15 H16 G15 J15 H14 G14 F14 K14 J14 \
                             K15 K16 M16 L16 N16 M15 P16 P15",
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
                // GP and GN 0 to 10, and 18 to 27. The others are shared with the ESP32 and the ADC.
                cable_pins: "B11 C11 A10 A11 A9 B10 B9 C10 A7 A8 C8 B8 C6 C7 A6 B6 A4 A5 A2 B1 C4 B4 \
                             H18 H17 F17 G18 D18 E17 C18 D17 B15 C15 B17 C17 C16 D16 D14 E14 B13 C13 D13 E13",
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
