"""Copies the events and definitions of one trace into a new one, through the otf2 package."""

import sys

import otf2

source, directory = sys.argv[1:]
with (
    otf2.reader.open(source) as reader,
    otf2.writer.open(directory, definitions=reader.definitions) as writer,
):
    for location, event in reader.events:
        writer.event_writer_from_location(location).write(event)
