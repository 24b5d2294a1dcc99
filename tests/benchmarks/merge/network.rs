//! Rank 0 is this process. All other ranks are threads of a child, behind two pipes.

use std::collections::{HashMap, VecDeque};
use std::fs::File;
use std::io::{self, BufReader, Read, Write};
use std::os::fd::AsFd;
use std::path::Path;
use std::process::{self, Child, ChildStdout, Command, Stdio};
use std::sync::{Condvar, Mutex, MutexGuard};
use std::{env, thread};

use anyhow::{Context, Result, ensure};
use scorep_model::{Transport, TransportError};

use crate::account::{self, Account, uncounted};

const STACK_SIZE: usize = 256 << 10;

struct Letter {
    /// On its way to rank 0 the sender, and on its way from there the receiver.
    peer: u32,
    arrival: f64,
    body: Vec<u8>,
}

impl Letter {
    fn write(&self, mut pipe: impl Write) -> io::Result<()> {
        let header = [self.peer.into(), self.arrival.to_bits(), self.body.len() as u64];
        pipe.write_all(&[header.map(u64::to_le_bytes).as_flattened(), &self.body].concat())
    }

    fn read(mut pipe: impl Read) -> io::Result<Self> {
        let mut header = [[0; 8]; 3];
        pipe.read_exact(header.as_flattened_mut())?;
        let [peer, arrival, length] = header.map(u64::from_le_bytes);
        let mut body = vec![0; length as usize];
        pipe.read_exact(&mut body)?;
        Ok(Self { peer: peer as u32, arrival: f64::from_bits(arrival), body })
    }

    fn post(peer: u32, body: &[u8], account: &mut Account) -> Self {
        Self { peer, arrival: account.send(body.len()), body: body.into() }
    }

    fn open(self, account: &mut Account) -> Vec<u8> {
        account.receive(self.body.len(), self.arrival);
        self.body
    }
}

fn broken(peer: u32) -> impl Fn(io::Error) -> TransportError {
    move |cause| TransportError { peer, cause: cause.to_string() }
}

pub struct Writer {
    size: u32,
    others: Child,
    pipe: BufReader<ChildStdout>,
    /// As in an MPI library, what arrives before it is wanted takes the receiver's memory.
    early: HashMap<u32, VecDeque<Letter>>,
}

impl Writer {
    pub fn start(size: u32, directory: &Path) -> Result<Self> {
        let mut command = Command::new(env::current_exe()?);
        command.args(["others", &size.to_string()]).arg(directory);
        let mut others = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?;
        let pipe = BufReader::with_capacity(1 << 16, others.stdout.take().context("no pipe")?);
        Ok(uncounted(|account| {
            *account = Account::default();
            Self { size, others, pipe, early: HashMap::new() }
        }))
    }

    /// Returns the accounts of the other ranks.
    pub fn finish(mut self) -> Result<Vec<Account>> {
        let ranks = 1..self.size;
        let accounts = ranks.map(|rank| Ok(postcard::from_bytes(&self.receive(rank)?)?)).collect();
        ensure!(self.others.wait()?.success(), "the other ranks have failed");
        accounts
    }

    fn next_from(&mut self, from: u32) -> io::Result<Letter> {
        if let Some(letter) = self.early.get_mut(&from).and_then(VecDeque::pop_front) {
            self.early.retain(|_, letters| !letters.is_empty());
            return Ok(letter);
        }
        loop {
            match Letter::read(&mut self.pipe)? {
                letter if letter.peer == from => return Ok(letter),
                letter => self.early.entry(letter.peer).or_default().push_back(letter),
            }
        }
    }
}

impl Transport for Writer {
    fn rank(&self) -> u32 {
        0
    }

    fn size(&self) -> u32 {
        self.size
    }

    fn send(&mut self, to: u32, message: &[u8]) -> Result<(), TransportError> {
        let pipe = self.others.stdin.as_ref().expect("it is piped");
        uncounted(|account| Letter::post(to, message, account).write(pipe)).map_err(broken(to))
    }

    fn receive(&mut self, from: u32) -> Result<Vec<u8>, TransportError> {
        uncounted(|account| self.next_from(from).map(|it| it.open(account))).map_err(broken(from))
    }
}

#[derive(Default)]
struct Inbox {
    /// Each with its sender.
    letters: Mutex<Vec<Letter>>,
    has_new: Condvar,
}

impl Inbox {
    fn put(&self, letter: Letter) {
        lock(&self.letters).push(letter);
        self.has_new.notify_one();
    }

    fn take(&self, from: u32) -> Letter {
        let mut letters = lock(&self.letters);
        loop {
            match letters.iter().position(|letter| letter.peer == from) {
                Some(index) => return letters.remove(index),
                None => letters = self.has_new.wait(letters).expect("a panic ends the process"),
            }
        }
    }
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().expect("a panic ends the process")
}

struct Other<'a> {
    rank: u32,
    inboxes: &'a [Inbox],
    /// One rank works at a time, or thousands would hold a generated part at once.
    pipe: &'a Mutex<File>,
    turn: Option<MutexGuard<'a, File>>,
}

impl Transport for Other<'_> {
    fn rank(&self) -> u32 {
        self.rank
    }

    fn size(&self) -> u32 {
        self.inboxes.len() as u32
    }

    fn send(&mut self, to: u32, message: &[u8]) -> Result<(), TransportError> {
        uncounted(|account| {
            let letter = Letter::post(self.rank, message, account);
            if to != 0 {
                self.inboxes[to as usize].put(letter);
                return Ok(());
            }
            letter.write(self.turn.as_deref().expect("it is this rank's turn")).map_err(broken(to))
        })
    }

    fn receive(&mut self, from: u32) -> Result<Vec<u8>, TransportError> {
        Ok(uncounted(|account| {
            drop(self.turn.take());
            let letter = self.inboxes[self.rank as usize].take(from);
            self.turn = Some(lock(self.pipe));
            letter.open(account)
        }))
    }
}

/// Lets every rank but the first `work`, and then send its account. Ends when rank 0 does.
pub fn run_others(size: u32, work: impl Fn(&mut dyn Transport) -> Result<()> + Sync) -> Result<()> {
    // The other ranks would wait for ever.
    std::panic::set_hook(Box::new(|panic| {
        eprintln!("{panic}");
        process::exit(1)
    }));
    let inboxes: Vec<_> = (0..size).map(|_| Inbox::default()).collect();
    let pipe = Mutex::new(File::from(io::stdout().as_fd().try_clone_to_owned()?));
    let run = |rank| -> Result<()> {
        let turn = Some(lock(&pipe));
        let mut other = Other { rank, inboxes: &inboxes, pipe: &pipe, turn };
        uncounted(|account| *account = Account::default());
        work(&mut other)?;
        Ok(other.send(0, &postcard::to_stdvec(&account::current())?)?)
    };
    thread::scope(|scope| {
        for rank in 1..size {
            let run = move || run(rank).expect("the rank takes all steps");
            let thread = thread::Builder::new().stack_size(STACK_SIZE).spawn_scoped(scope, run);
            thread.expect("the system allows a thread for each rank");
        }
        while let Ok(letter) = Letter::read(io::stdin().lock()) {
            inboxes[letter.peer as usize].put(Letter { peer: 0, ..letter });
        }
        process::exit(0)
    })
}
