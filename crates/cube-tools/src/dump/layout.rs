//! The five layouts of `cube_dump`'s values.

use std::io::Write;

use scorep_filter::printable;

use super::cells::{Item, Source};
use crate::text::{column_width, csv_field};
use crate::{Error, Input};

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub enum Style {
    Human,
    Csv,
    Csv2,
    Gnuplot,
    Gnuplot2,
}

pub struct Table<'a> {
    pub input: &'a Input,
    /// By unique name.
    pub metrics: Vec<(&'a str, Box<dyn Source + 'a>)>,
    pub items: Vec<Item<'a>>,
    /// None if all are added up.
    pub threads: Option<Vec<usize>>,
    pub is_flat: bool,
}

impl Table<'_> {
    pub fn print(&mut self, style: Style, out: &mut dyn Write) -> Result<(), Error> {
        match style {
            Style::Human => self.human(out),
            Style::Csv => self.csv(out),
            Style::Csv2 => self.csv2(out),
            Style::Gnuplot => self.gnuplot(out),
            Style::Gnuplot2 => self.gnuplot_script(out),
        }
    }

    fn human(&mut self, out: &mut dyn Write) -> Result<(), Error> {
        match self.is_flat {
            true => writeln!(out, "\n\n =============== FLAT PROFILE ============= ")?,
            false => writeln!(out, "\n\n ===================== DATA =================== ")?,
        }
        let longest = self.items.iter().map(|item| label(item).chars().count()).max();
        let width = column_width(longest.unwrap_or(0) + 1);
        let locations = &self.input.definitions().locations;
        let heading = self.threads.as_ref().map_or("All threads".into(), |threads| {
            String::from_iter(
                threads.iter().map(|&at| format!("{:25} ", printable(&locations[at].name))),
            )
        });
        for (name, source) in &mut self.metrics {
            writeln!(out, "Print out the data of the metric {}\n", printable(name))?;
            writeln!(out, "{:width$}{heading}\n{}", "", "-".repeat(79))?;
            for item in &self.items {
                write!(out, "{:width$}", label(item))?;
                let cell_width = if self.threads.is_some() { 25 } else { 0 };
                source.load(item)?;
                for thread in each(self.threads.as_deref()) {
                    let cell = source.cell(thread);
                    let text = match &cell[..] {
                        [own, callees] => format!("{own} ({callees}) "),
                        _ => cell.concat(),
                    };
                    write!(out, "{text:cell_width$}")?;
                }
                writeln!(out)?;
            }
        }
        Ok(())
    }

    fn csv(&mut self, out: &mut dyn Write) -> Result<(), Error> {
        for (_, source) in &mut self.metrics {
            for item in &self.items {
                writeln!(out, "\n")?;
                lines(&mut [source], item, self.threads.as_deref(), ",", out)?;
            }
            writeln!(out)?;
        }
        Ok(())
    }

    fn csv2(&mut self, out: &mut dyn Write) -> Result<(), Error> {
        write!(out, "{}", if self.is_flat { "Region ID" } else { "Cnode ID" })?;
        if self.threads.is_some() {
            write!(out, ", Thread ID")?;
        }
        for (name, _) in &self.metrics {
            write!(out, ",{}{}", csv_field(name), if self.is_flat { ",Subroutines" } else { "" })?;
        }
        writeln!(out)?;
        let mut sources: Vec<_> = self.metrics.iter_mut().map(|(_, source)| source).collect();
        let threads = self.threads.as_deref();
        self.items.iter().try_for_each(|item| lines(&mut sources, item, threads, ",", out))
    }

    fn gnuplot(&mut self, out: &mut dyn Write) -> Result<(), Error> {
        let (title, suffix) =
            if self.is_flat { ("FLAT PROFILE ", "   Subroutines ") } else { ("DATA", "") };
        writeln!(out, "\n\n# ===================== {title} =================== ")?;
        for (name, source) in &mut self.metrics {
            writeln!(out, "# Print out the data of the metric {}\n\n", printable(name))?;
            for item in &self.items {
                writeln!(out, "#{}{suffix}", label(item))?;
                lines(&mut [source], item, self.threads.as_deref(), "\t", out)?;
                writeln!(out)?;
            }
        }
        Ok(())
    }

    /// A picture per metric, with a curve over the threads for each item.
    fn gnuplot_script(&mut self, out: &mut dyn Write) -> Result<(), Error> {
        // Between single quotes, gnuplot substitutes nothing.
        let literal = |text: &str| format!("'{}'", printable(text).replace('\'', "''"));
        writeln!(out, "set terminal png noenhanced size 600,400 ; set grid ; set key tmargin")?;
        let columns = if self.threads.is_some() { "2:3" } else { "1:2" };
        let curve =
            |item| format!("'-' using {columns} with linespoints title {}", literal(&label(item)));
        let curves = self.items.iter().map(curve).collect::<Vec<_>>().join(", ");
        for (picture, (name, source)) in self.metrics.iter_mut().enumerate() {
            writeln!(
                out,
                "set output '{picture}.png' ; set ylabel {}\nplot {curves}",
                literal(name)
            )?;
            for item in &self.items {
                lines(&mut [source], item, self.threads.as_deref(), "\t", out)?;
                writeln!(out, "e")?;
            }
        }
        Ok(())
    }
}

fn label(item: &Item) -> String {
    format!("{}(id={})", printable(item.name), item.id)
}

/// The threads, or just `None` for their sum.
fn each(threads: Option<&[usize]>) -> impl Iterator<Item = Option<usize>> {
    let sum = threads.is_none().then_some(None);
    threads.unwrap_or_default().iter().copied().map(Some).chain(sum)
}

/// A line per thread: the item's id, the thread's, and the values.
fn lines(
    sources: &mut [&mut Box<dyn Source + '_>],
    item: &Item,
    threads: Option<&[usize]>,
    separator: &str,
    out: &mut dyn Write,
) -> Result<(), Error> {
    sources.iter_mut().try_for_each(|source| source.load(item))?;
    for thread in each(threads) {
        write!(out, "{}", item.id)?;
        if let Some(thread) = thread {
            write!(out, "{separator}{thread}")?;
        }
        for value in sources.iter().flat_map(|source| source.cell(thread)) {
            write!(out, "{separator}{value}")?;
        }
        writeln!(out)?;
    }
    Ok(())
}
