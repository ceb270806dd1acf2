//! Reads the files of `node.memories`, which are what `$readmemh` reads.

use ocube_config::{Diagnostic, Named, Place, Result, one_of, quoted, spelling, text_file};
use ocube_hw::{NodeList, Preload};
use ocube_netlist::{Image, Imported, ImportedMemory};
use std::path::PathBuf;
use std::sync::Arc;

const LARGEST: u64 = 256 << 20;
const NODE: &str = "{node}";

/// Gives each tile its image, and adds the files that it reads to `files`.
pub fn load(
    entry: &Named,
    module: &Imported,
    tiles: &NodeList,
    files: &mut Vec<PathBuf>,
) -> Result<Preload> {
    let memory = memory(entry, module)?;
    let mut read = |node: u32| {
        let path = PathBuf::from(entry.text.replace(NODE, &node.to_string()));
        if !path.exists() {
            return Err(
                Diagnostic::bad_input(format!("there is no file `{}`", path.display()))
                    .at(&entry.place, format!("node {node} needs it"))
                    .help(format!(
                        "`{NODE}` stands for a node's number, and an empty file loads nothing"
                    )),
            );
        }
        let image = parse(&text_file::read(&path, "hex", LARGEST)?, memory)?;
        files.push(path);
        Ok(Arc::new(image))
    };
    let images = match entry.text.contains(NODE) {
        true => (0..tiles.count())
            .map(|tile| read(tiles.node(tile)))
            .collect::<Result<_>>()?,
        false => vec![read(tiles.node(0))?; tiles.count() as usize],
    };
    Ok(Preload {
        memory: memory.name.clone(),
        images,
    })
}

fn memory<'a>(entry: &Named, module: &'a Imported) -> Result<&'a ImportedMemory> {
    let names = module.memories.iter().map(|it| it.name.as_str());
    (module.memories.iter().find(|it| it.name == entry.name)).ok_or_else(|| {
        let array = format!("{}[", entry.name.rsplit('.').next().unwrap_or_default());
        let is_written = |(_, text): &(String, String)| text.replace(" [", "[").contains(&format!(" {array}"));
        let help = match spelling::nearest(&entry.name, names.clone()) {
            _ if module.sources.files.iter().any(is_written) && !module.memories.is_empty() => format!(
                "Yosys removes an array that feeds no output, and makes registers of one with a reset \
                 or blocking assignments; what is left is {}",
                one_of(names)
            ),
            Some(near) => format!("did you mean `{near}`?"),
            None if module.memories.is_empty() => "it has none that reaches an output".into(),
            None => format!("choose {}", one_of(names)),
        };
        Diagnostic::bad_input(format!("the module has no memory {}", quoted(&entry.name)))
            .at(&entry.place, "this file would be loaded into it")
            .help(help)
    })
}

fn parse(file: &Place, memory: &ImportedMemory) -> Result<Image> {
    let first = u64::from(memory.first_address);
    let addresses = first..first + u64::from(memory.words);
    let (whole, mut address, mut image) = (file.text(), first, Image::new());
    let mut rest = whole.trim_start();
    while !rest.is_empty() {
        let length = match rest.get(..2) {
            Some("//") => rest.find('\n'),
            Some("/*") => rest.find("*/").map(|end| end + 2),
            _ => (rest.char_indices().skip(1))
                .find(|it| it.1.is_whitespace() || it.1 == '/')
                .map(|it| it.0),
        };
        let (start, (word, after)) = (
            whole.len() - rest.len(),
            rest.split_at(length.unwrap_or(rest.len())),
        );
        rest = after.trim_start();
        let refuse = |title: String, label: &str| {
            Diagnostic::bad_input(title).at(&file.part(start..start + word.len()), label)
        };
        if word.starts_with("//") || word.starts_with("/*") && length.is_some() {
            continue;
        }
        let Some(mut entry) = number(word.strip_prefix('@').unwrap_or(word)) else {
            let label = "write hexadecimal digits with no prefix, or `@` and an address";
            return Err(refuse(
                format!("{} is not what `$readmemh` reads", quoted(word)),
                label,
            ));
        };
        while entry.pop_if(|word| *word == 0).is_some() {}
        let bits = entry.last().map_or(0, |top| {
            32 * entry.len() as u64 - u64::from(top.leading_zeros())
        });
        if word.starts_with('@') {
            address = if bits > 32 {
                u64::MAX
            } else {
                entry.pop().unwrap_or(0).into()
            };
        } else if bits > u64::from(memory.width) {
            let label = format!("its words have {} bits", memory.width);
            return Err(refuse(
                format!("{} is too wide for `{}`", quoted(word), memory.name),
                &label,
            ));
        } else if !addresses.contains(&address) {
            let title = format!("`{}` has no address {address:#x}", memory.name);
            let help = format!(
                "its addresses are {first:#x} to {:#x}, and count words, not bytes",
                addresses.end - 1
            );
            return Err(refuse(title, "this word would go there").help(help));
        } else {
            image.push((address as u32, entry));
            address += 1;
        }
    }
    Ok(image)
}

/// As 32-bit words, lowest first. An unknown digit is zero, as everywhere in the model.
fn number(text: &str) -> Option<Vec<u32>> {
    if text.starts_with("0x") || text.starts_with("0X") {
        return None;
    }
    let mut words = Vec::new();
    for (place, letter) in text.chars().rev().filter(|&it| it != '_').enumerate() {
        let digit = letter
            .to_digit(16)
            .or("xXzZ".contains(letter).then_some(0))?;
        words.resize(place / 8 + 1, 0);
        words[place / 8] |= digit << (4 * (place % 8));
    }
    Some(words).filter(|it| !it.is_empty())
}
