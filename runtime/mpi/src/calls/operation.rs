//! What a request stands for, and what is recorded when it starts and ends.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use otf2::{CollectiveOp, CommRef, RmaWinRef};
use scorep_core::{Event, Record, trace};

use super::files::FileOperation;
use super::volume::Volume;
use crate::call::Call;
use crate::status::Status;

/// What ties the records of one operation together. It is unique within the process.
pub fn next_id() -> u64 {
    static NEXT: AtomicU64 = AtomicU64::new(1);
    NEXT.fetch_add(1, Relaxed)
}

/// An operation's `Option` is `None` where it is only counted for the profile.
#[derive(Clone, Copy)]
pub enum Operation {
    /// Nothing that we record.
    Other,
    Send(Outgoing),
    Receive(Option<Incoming>),
    /// `MPI_Isendrecv`.
    Exchange {
        send: Option<u64>,
        receive: Option<Posted>,
    },
    Collective(Volume, Option<(Gathering, u64)>),
    RemoteAccess(RmaWinRef, u64),
    File(FileOperation),
}

#[derive(Clone, Copy)]
pub struct Outgoing {
    pub bytes: u64,
    pub envelope: Option<Envelope>,
}

#[derive(Clone, Copy)]
pub struct Envelope {
    pub comm: CommRef,
    pub receiver: u32,
    pub tag: u32,
    /// `None` for a blocking send.
    pub request: Option<u64>,
}

#[derive(Clone, Copy)]
pub struct Incoming {
    pub comm: CommRef,
    /// `None` for a blocking receive.
    pub request: Option<u64>,
}

/// The arguments of a receive whose status may say nothing.
#[derive(Clone, Copy)]
pub struct Posted {
    pub incoming: Option<Incoming>,
    pub source: i32,
    pub tag: i32,
    pub capacity: u64,
}

/// What the trace says of a collective operation besides its bytes.
#[derive(Clone, Copy)]
pub struct Gathering {
    pub operation: CollectiveOp,
    pub comm: CommRef,
    pub root: u32,
}

impl Outgoing {
    #[inline]
    pub fn record(self, call: &Call) {
        let bytes = self.bytes;
        match self.envelope {
            Some(Envelope { comm, receiver, tag, request }) => call.note(match request {
                Some(request) => Record::MpiIsend { receiver, comm, tag, bytes, request },
                None => Record::MpiSend { receiver, comm, tag, bytes },
            }),
            None => call.count_bytes(Event::Transfer { sent: bytes, received: 0 }),
        }
    }

    pub fn request(self) -> Option<u64> {
        self.envelope?.request
    }
}

/// A negative source is `MPI_PROC_NULL`.
#[inline]
pub fn record_arrival(call: &Call, incoming: Option<Incoming>, status: Status) {
    if status.source() >= 0 {
        record_message(call, incoming, status.source(), status.tag(), status.bytes());
    }
}

#[inline]
fn record_message(call: &Call, incoming: Option<Incoming>, source: i32, tag: i32, bytes: u64) {
    let (sender, tag) = (source as u32, tag as u32);
    match incoming {
        Some(Incoming { comm, request }) => call.record(match request {
            Some(request) => Record::MpiIrecv { sender, comm, tag, bytes, request },
            None => Record::MpiRecv { sender, comm, tag, bytes },
        }),
        None => call.count_bytes(Event::Transfer { sent: 0, received: bytes }),
    }
}

impl Posted {
    fn record_arrival(self, call: &Call, status: Status) {
        if call.mpi.abi.has_exchange_status {
            return record_arrival(call, self.incoming, status);
        }
        let incoming = self.incoming.filter(|_| self.source >= 0 && self.tag >= 0);
        if incoming.is_none() {
            trace::note_lost_events();
        }
        record_message(call, incoming, self.source, self.tag, self.capacity);
    }
}

impl Gathering {
    pub fn end(self, Volume { sent, received }: Volume) -> Record<'static> {
        let Self { operation, comm, root } = self;
        Record::MpiCollectiveEnd { operation, comm, root, sent, received }
    }
}

impl Operation {
    /// The id under which the trace knows the request.
    pub fn request(self) -> Option<u64> {
        match self {
            Self::Send(outgoing) => outgoing.request(),
            Self::Receive(incoming) => incoming?.request,
            Self::Exchange { receive, .. } => receive?.incoming?.request,
            Self::Collective(_, traced) => Some(traced?.1),
            Self::Other | Self::RemoteAccess(..) | Self::File(_) => None,
        }
    }

    #[inline]
    pub fn record_start(self, call: &Call) {
        match (self, self.request()) {
            (Self::Send(outgoing), _) => outgoing.record(call),
            (Self::Collective(..), Some(request)) => {
                call.note(Record::NonBlockingCollectiveRequest { request })
            }
            (_, Some(request)) => call.note(Record::MpiIrecvRequest { request }),
            (_, None) => {}
        }
    }

    #[inline]
    pub fn record_end(self, call: &Call, status: Status) {
        match self {
            Self::Receive(incoming) => record_arrival(call, incoming, status),
            Self::Exchange { send, receive } => {
                send.into_iter()
                    .for_each(|request| call.record(Record::MpiIsendComplete { request }));
                receive.into_iter().for_each(|posted| posted.record_arrival(call, status));
            }
            Self::Collective(Volume { sent, received }, traced) => match traced {
                Some((Gathering { operation, comm, root }, request)) => {
                    call.record(Record::NonBlockingCollectiveComplete {
                        operation,
                        comm,
                        root,
                        sent,
                        received,
                        request,
                    })
                }
                None => call.count_bytes(Event::Transfer { sent, received }),
            },
            Self::File(operation) => operation.record_end(call, status.bytes()),
            Self::Other | Self::Send(_) | Self::RemoteAccess(..) => self.record_abandonment(call),
        }
    }

    /// The program has let go of the request without a status.
    #[inline]
    pub fn record_abandonment(self, call: &Call) {
        match (self, self.request()) {
            (Self::Send(_), Some(request)) => call.record(Record::MpiIsendComplete { request }),
            (Self::RemoteAccess(window, matching), _) => {
                call.record(Record::RmaOpCompleteNonBlocking { window, matching })
            }
            (Self::Other | Self::Send(_), _) => {}
            _ => trace::note_lost_events(),
        }
    }
}
