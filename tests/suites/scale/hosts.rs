//! Two hosts on this machine: network namespaces with a wire between them and no way out.

use std::process::Command;

use anyhow::Result;
use scorep_tests::project::Project;
use xtask::process;

/// Of the second host's monotonic clock.
pub const AHEAD_SECONDS: f64 = 3600.0;

/// Dropping it removes the namespaces, and the wire with them.
pub struct Hosts {
    namespaces: Vec<String>,
}

/// Fails where this user or this kernel cannot have the kinds of namespaces and the wire.
pub fn check_permitted() -> Result<()> {
    let probe = "--net --mount --uts --time --fork ip link add near type veth peer name far";
    process::read(Command::new("unshare").args(probe.split(' '))).map(drop)
}

impl Hosts {
    /// Writes the script `enter ADDRESS COMMAND...`, which stands in for `ssh`. It also gives the
    /// host a name and a clock of its own.
    pub fn create(project: &Project, label: &str) -> Result<Self> {
        let mut hosts = Self { namespaces: Vec::new() };
        let [first, second] =
            [1, 2].map(|it| format!("scorep-{}-{label}-{it}", std::process::id()));
        for namespace in [&first, &second] {
            ip(&format!("netns add {namespace}"))?;
            hosts.namespaces.push(namespace.clone());
        }
        ip(&format!("-n {first} link add wire type veth peer name wire netns {second}"))?;
        for (number, namespace) in (1..).zip(&hosts.namespaces) {
            ip(&format!("-n {namespace} address add 10.0.0.{number}/24 dev wire"))?;
            ip(&format!("-n {namespace} link set wire up"))?;
            ip(&format!("-n {namespace} link set lo up"))?;
        }
        let script = format!(
            r#"case $1 in
    10.0.0.1) namespace={first} name=first ahead=0 ;;
    10.0.0.2) namespace={second} name=second ahead={AHEAD_SECONDS} ;;
    *) echo "there is no host $1" >&2; exit 1 ;;
esac
shift
exec ip netns exec $namespace unshare --uts --time --monotonic $ahead --fork --kill-child \
    sh -c "hostname $name; $*""#
        );
        project.script("enter", &script);
        Ok(hosts)
    }

    pub fn bytes_to_first(&self) -> usize {
        let counter = "/sys/class/net/wire/statistics/rx_bytes";
        let count = ip(&format!("netns exec {} cat {counter}", self.namespaces[0]));
        count.unwrap().trim().parse().unwrap()
    }
}

impl Drop for Hosts {
    fn drop(&mut self) {
        for namespace in &self.namespaces {
            if let Err(error) = ip(&format!("netns delete {namespace}")) {
                eprintln!("{error:#}");
            }
        }
    }
}

fn ip(arguments: &str) -> Result<String> {
    process::read(Command::new("ip").args(arguments.split(' ')))
}
