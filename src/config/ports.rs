//! What a user should know of the adapters and crossings that the `ports` keys ask for.

use ocube_config::{Diagnostic, Settings};
use ocube_hw::Plan;
use ocube_hw::soc::keys::{self, CLOCK_CROSSING, DATA_BITS};

pub fn warnings(settings: &Settings, plan: &Plan) -> Vec<Diagnostic> {
    let mut warnings = Vec::new();
    if let Some(ports) = keys::read(settings) {
        let mut network = plan.network().clone();
        network.ports = Some(ports);
        if let Some(note) = ports.shape.note(&network.contract()) {
            let help = "set `ports.longest_message` to choose the length, or `ports.keep` to \
                        `false` if lengths need not be exact to the byte";
            warnings.push(Diagnostic::bad_input(note).help(help));
        }
        if !ports.takes_any_words() {
            let title = "`sim` and `cosim` leave out the ports' adapters, and `gen` writes them";
            let label = "their traffic needs a port of 32 bits, or a wider one with `ports.keep`";
            warnings.push(Diagnostic::bad_input(title).at(settings.place(&DATA_BITS), label));
        }
    }
    if settings.has_effect(&CLOCK_CROSSING) && settings.flag(&CLOCK_CROSSING) {
        let title = "`sim` and `cosim` leave out the clock crossings, and `gen` writes them";
        let label = "each adds about four cycles of latency";
        warnings.push(Diagnostic::bad_input(title).at(settings.place(&CLOCK_CROSSING), label));
    }
    warnings
}
