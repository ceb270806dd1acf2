//! Reads the user's module, as the keys describe it.

use super::file_list::Listed;
use crate::error::explain_remark;
use ocube_config::{Diagnostic, Key, Result, Settings, quoted, refusal};
use ocube_gen::yosys::{self, Parameter, Request};
use ocube_hw::Pinout;
use ocube_netlist::Imported;
use std::sync::Arc;

pub struct Keys {
    pub sources: &'static Key,
    pub top: &'static Key,
    pub parameters: &'static Key,
    pub defines: &'static Key,
}

#[derive(Clone)]
pub struct Module {
    pub imported: Arc<Imported>,
    pub pinout: Pinout,
}

/// Also notes the files that it reads and the warnings that they give.
pub fn read(settings: &mut Settings, keys: Keys) -> Result<Module> {
    let mut listed = Listed::default();
    (settings.file_list(keys.sources).into_iter()).try_for_each(|path| listed.add(path))?;
    for define in settings.named(keys.defines) {
        listed.define(&define.name, &define.text);
    }
    let Some(first) = listed.files.first() else {
        return Err(settings.refuse(keys.sources, "Verilog files, or a list that names some"));
    };
    let stem = first.file_stem().unwrap_or_default().to_string_lossy();
    let top = settings.text(keys.top).unwrap_or(&stem).to_owned();
    let parameters = settings
        .named(keys.parameters)
        .iter()
        .map(|it| match it.text.trim() {
            "" => Err(refusal(&it.name, "", &it.place, "a number or a text")),
            text => Ok((it.name.clone(), Parameter::of(text))),
        });
    let request = Request {
        files: listed.files,
        include_directories: listed.include_directories,
        defines: listed.defines,
        top,
        parameters: parameters.collect::<Result<_>>()?,
        keeps_registers: false,
        directory: settings.place(keys.sources).directory().join("."),
    };
    let imported = yosys::read(&request).map_err(|error| crate::Error::Engine(error.into()))?;
    let (pinout, warnings) = Pinout::of(&imported)?;
    settings.note_files(listed.lists.into_iter().chain(imported.inputs.clone()));
    let mentions = |name: &str| {
        imported
            .sources
            .files
            .iter()
            .filter(|it| it.1.contains(name))
            .count()
    };
    // One mention is the definition.
    let unused = settings
        .named(keys.defines)
        .iter()
        .filter(|it| mentions(&it.name) < 2);
    let unused = Vec::from_iter(unused.map(|it| {
        let title = format!("no source uses the macro {}", quoted(&it.name));
        Diagnostic::bad_input(title).at(&it.place, "it is defined here")
    }));
    settings.warn(listed.warnings.into_iter().chain(unused));
    settings.warn(imported.warnings.iter().map(explain_remark).chain(warnings));
    Ok(Module { imported, pinout })
}
