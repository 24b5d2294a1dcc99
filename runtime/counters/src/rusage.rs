//! The counters of `getrusage`.

use libc::{c_int, rusage, timeval};
use scorep_model::{Counter, Mode, Origin, Scope, Span};

use crate::{Reader, Services, Source};

#[derive(Clone, Copy)]
struct Field {
    name: &'static str,
    description: &'static str,
    read: fn(&rusage) -> i64,
}

const fn field(name: &'static str, description: &'static str, read: fn(&rusage) -> i64) -> Field {
    Field { name, description, read }
}

const FIELDS: [Field; 9] = [
    field("ru_utime", "Processor time in the program", |it| microseconds(it.ru_utime)),
    field("ru_stime", "Processor time in the kernel", |it| microseconds(it.ru_stime)),
    field("ru_maxrss", "Peak of the process's resident memory", |it| it.ru_maxrss),
    field("ru_minflt", "Page faults that needed no input", |it| it.ru_minflt),
    field("ru_majflt", "Page faults that needed input", |it| it.ru_majflt),
    field("ru_inblock", "Blocks of 512 bytes read from storage", |it| it.ru_inblock),
    field("ru_oublock", "Blocks of 512 bytes written to storage", |it| it.ru_oublock),
    field("ru_nvcsw", "Times that the thread had to wait", |it| it.ru_nvcsw),
    field("ru_nivcsw", "Times that the thread was preempted", |it| it.ru_nivcsw),
];

const NEVER_FILLED: [&str; 7] =
    ["ru_ixrss", "ru_idrss", "ru_isrss", "ru_nswap", "ru_msgsnd", "ru_msgrcv", "ru_nsignals"];

fn microseconds(time: timeval) -> i64 {
    time.tv_sec * 1_000_000 + time.tv_usec
}

impl Field {
    fn counter(&self) -> Counter {
        let plain = Counter::total(Origin::Rusage, self.name, self.description);
        match self.name {
            "ru_utime" | "ru_stime" => Counter { unit: "s".into(), exponent: -6, ..plain },
            "ru_maxrss" => {
                let mode = Mode::Absolute(Span::UntilNext);
                Counter { mode, unit: "Bytes".into(), exponent: 10, is_binary: true, ..plain }
            }
            _ => plain,
        }
    }
}

#[derive(Clone)]
struct Usage {
    who: c_int,
    fields: Vec<Field>,
    counters: Vec<Counter>,
}

pub fn source(names: &[&str], scope: Scope, services: Services) -> Option<Box<dyn Source>> {
    let mut fields: Vec<Field> = Vec::new();
    for name in names {
        let wanted = name.to_ascii_lowercase();
        let is_wanted = |field: &&Field| wanted == "all" || wanted == field.name;
        if NEVER_FILLED.contains(&&*wanted) {
            services.leave_out(name, "Linux does not count it");
        } else if !FIELDS.iter().any(|field| is_wanted(&field)) {
            let known = FIELDS.map(|field| field.name).join(", ");
            services.leave_out(name, format_args!("it is none of {known}, or all"));
        }
        for field in FIELDS.iter().filter(is_wanted) {
            if !fields.iter().any(|known| known.name == field.name) {
                fields.push(*field);
            }
        }
    }
    let who = if scope == Scope::OwnThread { libc::RUSAGE_THREAD } else { libc::RUSAGE_SELF };
    let counters: Vec<_> = fields.iter().map(Field::counter).collect();
    (!fields.is_empty()).then(|| Box::new(Usage { who, fields, counters }) as _)
}

impl Source for Usage {
    fn counters(&self) -> &[Counter] {
        &self.counters
    }

    fn open(&self, _thread: u32) -> Result<Box<dyn Reader>, String> {
        match self.read(&mut []) {
            true => Ok(Box::new(self.clone())),
            false => Err(format!("getrusage: {}", std::io::Error::last_os_error())),
        }
    }
}

impl Reader for Usage {
    fn read(&self, values: &mut [u64]) -> bool {
        // SAFETY: zeros are a valid `rusage`, and the pointer is to that local.
        let (usage, result) = unsafe {
            let mut usage = std::mem::zeroed();
            let result = libc::syscall(libc::SYS_getrusage, self.who, &raw mut usage);
            (usage, result)
        };
        for (value, field) in values.iter_mut().zip(&self.fields) {
            *value = (field.read)(&usage) as u64;
        }
        result == 0
    }
}
