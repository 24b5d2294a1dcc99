//! Lays members out in the tar archive.

use std::io::{self, BufWriter, Read, Seek, SeekFrom, Write};
use std::time::UNIX_EPOCH;

use tar::EntryType;

use crate::layout::BLOCK_SIZE;

/// A plain header has 11 octal digits for the size.
const PLAIN_SIZE_LIMIT: u64 = 8 << 30;
const BUFFER_SIZE: usize = 64 << 10;

pub struct Archive<W: Write> {
    output: BufWriter<W>,
    /// Where the next byte goes, counted from the start of the archive.
    position: u64,
}

impl<W: Write> Archive<W> {
    pub fn new(output: W) -> Self {
        Self { output: BufWriter::with_capacity(BUFFER_SIZE, output), position: 0 }
    }

    pub fn position(&self) -> u64 {
        self.position
    }

    pub fn write_member(&mut self, name: &str, content: &[u8]) -> io::Result<()> {
        self.begin_member(name, content.len() as u64)?;
        self.write(content)?;
        self.end_member()
    }

    /// Only a member that needs one gets an extended header, since CubeLib 4.4 knows none.
    pub fn begin_member(&mut self, name: &str, size: u64) -> io::Result<()> {
        if size >= PLAIN_SIZE_LIMIT {
            // A record starts with its own length, here of two digits.
            let field = format!(" size={size}\n");
            let record = format!("{}{field}", field.len() + 2);
            let name = format!("PaxHeaders/{name}");
            self.write_header(&name, EntryType::XHeader, record.len() as u64)?;
            self.write(record.as_bytes())?;
            self.end_member()?;
        }
        self.write_header(name, EntryType::Regular, size)
    }

    #[inline]
    pub fn write(&mut self, bytes: &[u8]) -> io::Result<()> {
        self.position += bytes.len() as u64;
        self.output.write_all(bytes)
    }

    pub fn write_zeros(&mut self, count: u64) -> io::Result<()> {
        self.position += count;
        io::copy(&mut io::repeat(0).take(count), &mut self.output).map(drop)
    }

    pub fn end_member(&mut self) -> io::Result<()> {
        self.write_zeros(self.position.next_multiple_of(BLOCK_SIZE) - self.position)
    }

    pub fn finish(mut self) -> io::Result<W> {
        self.write_zeros(2 * BLOCK_SIZE)?;
        self.output.flush()?;
        self.output.into_inner().map_err(io::IntoInnerError::into_error)
    }

    fn write_header(&mut self, name: &str, kind: EntryType, size: u64) -> io::Result<()> {
        let mut header = tar::Header::new_ustar();
        header.set_path(name)?;
        header.set_entry_type(kind);
        header.set_size(size);
        header.set_mode(0o644);
        header.set_uid(0);
        header.set_gid(0);
        header.set_mtime(UNIX_EPOCH.elapsed().unwrap_or_default().as_secs());
        header.set_cksum();
        self.write(header.as_bytes())
    }
}

impl<W: Write + Seek> Archive<W> {
    pub fn move_to(&mut self, position: u64) -> io::Result<()> {
        // Each seek empties the buffer.
        if position != self.position {
            self.output.seek(SeekFrom::Current(position.wrapping_sub(self.position) as i64))?;
            self.position = position;
        }
        Ok(())
    }
}
