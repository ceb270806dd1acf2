//! The rules that keep the collector and the messages right. Each can be left out, to show why it
//! is there.

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Safeguard {
    CountMarks,
    CountMessages,
    CountTransfers,
    Dirty,
    EarlyFlip,
    ForgetMarks,
    KeepMark,
    MailIsRoot,
    NewBlack,
    OneAtATime,
    OnlyBlackMove,
    OnlyBlackRun,
    Rescan,
    RetryMarks,
    ScanMail,
    WaitForHome,
    /// The next three have no names. Tests leave them out to show that the checker notices.
    RemoveFreed,
    RetryLetters,
    WriteOwnBlocks,
    /// These matter only once a processor has died.
    AwaitReceipt,
    GiveUpSent,
    SpareSweep,
}

impl Safeguard {
    pub const NAMED: [(&str, Self); 16] = [
        ("count-marks", Self::CountMarks),
        ("count-messages", Self::CountMessages),
        ("count-transfers", Self::CountTransfers),
        ("dirty", Self::Dirty),
        ("early-flip", Self::EarlyFlip),
        ("forget-marks", Self::ForgetMarks),
        ("keep-mark", Self::KeepMark),
        ("mail-is-root", Self::MailIsRoot),
        ("new-black", Self::NewBlack),
        ("one-at-a-time", Self::OneAtATime),
        ("only-black-move", Self::OnlyBlackMove),
        ("only-black-run", Self::OnlyBlackRun),
        ("rescan", Self::Rescan),
        ("retry-marks", Self::RetryMarks),
        ("scan-mail", Self::ScanMail),
        ("wait-for-home", Self::WaitForHome),
    ];

    pub const AFTER_DEATH: [(&str, Self); 3] = [
        ("await-receipt", Self::AwaitReceipt),
        ("give-up-sent", Self::GiveUpSent),
        ("spare-sweep", Self::SpareSweep),
    ];
}
