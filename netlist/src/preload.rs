//! What one instance of a user's memory holds at power-on, where that differs from its source.

use crate::ir::{Module, mask};
use crate::{Design, Error, ImportedMemory, KindId, RamId};
use std::sync::Arc;

/// Addresses, each with its entry as 32-bit words, lowest first.
pub type Image = Vec<(u32, Vec<u32>)>;

#[derive(Clone)]
pub struct Preload {
    /// The path of the block that holds the user's module.
    pub block: String,
    pub memory: ImportedMemory,
    /// The RAM of each of its columns.
    pub rams: Vec<usize>,
    /// Each instance that is loaded, with its image.
    pub images: Vec<(u32, Arc<Image>)>,
}

impl Design {
    /// Loads `memory` of the user's module in `block`, in one instance, before the reset.
    #[doc(hidden)]
    pub fn preload(
        &mut self,
        kind: KindId,
        block: &str,
        memory: &str,
        instance: u32,
        image: Arc<Image>,
    ) -> Result<(), Error> {
        let mut known = self.kind(kind).preloads.iter();
        let index = match known.position(|it| it.block == block && it.memory.name == memory) {
            Some(index) => index,
            None => {
                let preload = self.empty_preload(kind, block, memory);
                let preload =
                    preload.ok_or_else(|| self.wiring(kind, memory, "there is no such memory"))?;
                self.kinds[kind.0].preloads.push(preload);
                self.kind(kind).preloads.len() - 1
            }
        };
        self.kinds[kind.0].preloads[index]
            .images
            .push((instance, image));
        Ok(())
    }

    fn empty_preload(&self, kind: KindId, block: &str, memory: &str) -> Option<Preload> {
        let holder = block.split('.').try_fold(&*self.kind(kind).module, child)?;
        let memories = &holder.foreign.as_ref()?.imported.memories;
        let memory = memories.iter().find(|it| it.name == memory)?.clone();
        let ram = |column| Some(self.ram(kind, &format!("{block}.{column}"))?.index);
        Some(Preload {
            block: block.into(),
            rams: memory.columns.iter().map(ram).collect::<Option<_>>()?,
            memory,
            images: Vec::new(),
        })
    }

    /// Gives `write` each RAM, instance, address and word that is to be loaded. Entries beyond a
    /// memory are the caller's to refuse, and are passed over.
    #[doc(hidden)]
    pub fn for_each_preloaded_word(&self, mut write: impl FnMut(RamId, u32, u32, u32)) {
        for (id, kind) in self.kinds() {
            for Preload {
                memory,
                rams,
                images,
                ..
            } in &kind.preloads
            {
                let entries = images
                    .iter()
                    .flat_map(|(instance, image)| image.iter().map(move |it| (*instance, it)));
                for (instance, (address, entry)) in entries {
                    let place = address.wrapping_sub(memory.first_address);
                    for (column, &index) in rams.iter().enumerate().filter(|_| place < memory.words)
                    {
                        let word = entry.get(column).copied().unwrap_or(0)
                            & mask(kind.flat.rams[index].width);
                        write(RamId { kind: id, index }, instance, place, word);
                    }
                }
            }
        }
    }
}

fn child<'a>(module: &'a Module, name: &str) -> Option<&'a Module> {
    let child = module.children.iter().find(|child| child.name == name)?;
    Some(&child.module)
}
