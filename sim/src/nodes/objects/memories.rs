//! What an observer can read from the nodes themselves: their heaps and their disks.

use super::{Disk, Host};
use ocube_runtime::{Activity, Id, Node, ObjectView, Runtime, StoredView};

pub trait Memories {
    /// An object that has moved leaves a copy behind for a while.
    fn heaps(&self) -> impl Iterator<Item = (Node, ObjectView<'_>)>;

    /// Reads every object that a disk's directory lists from that disk's blocks.
    fn disks(&self) -> Vec<StoredObject>;
}

#[derive(Clone, Debug)]
pub struct StoredObject {
    pub node: Node,
    pub id: Id,
    /// So many of the body's first words are references.
    pub references: u16,
    pub body: Vec<u32>,
}

impl StoredObject {
    pub(crate) fn read(node: Node, entry: StoredView, disk: &Disk) -> Self {
        Self {
            node,
            id: entry.id,
            references: entry.references,
            body: disk.words(entry.block, entry.words as usize),
        }
    }

    pub(super) fn view(&self) -> (Node, ObjectView<'_>) {
        let (references, data) = self.body.split_at(self.references.into());
        let view = ObjectView {
            id: self.id,
            activity: Activity::Idle,
            references,
            data,
        };
        (self.node, view)
    }
}

impl Memories for [Runtime<Host>] {
    fn heaps(&self) -> impl Iterator<Item = (Node, ObjectView<'_>)> {
        (0..=Node::MAX)
            .zip(self)
            .flat_map(|(node, runtime)| runtime.objects().map(move |object| (node, object)))
    }

    fn disks(&self) -> Vec<StoredObject> {
        let of_node = |(node, runtime): (Node, &Runtime<Host>)| {
            let read = |entry| StoredObject::read(node, entry, &runtime.platform.disk);
            runtime.stored().map(read).collect::<Vec<_>>()
        };
        (0..=Node::MAX).zip(self).flat_map(of_node).collect()
    }
}
