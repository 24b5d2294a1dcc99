"""Lists a Perfetto trace as Perfetto's own protobuf definitions decode it."""

import sys
from pathlib import Path

from perfetto.protos.perfetto.trace import perfetto_trace_pb2 as schema


def main(path: Path) -> None:
    trace = schema.Trace.FromString(path.read_bytes())
    size = trace.ByteSize()
    trace.DiscardUnknownFields()
    assert trace.ByteSize() == size, "a field is unknown, or of the wrong type"
    assert (
        trace.packet[0].sequence_flags
        == schema.TracePacket.SEQ_INCREMENTAL_STATE_CLEARED
    )

    tracks: dict[int, str] = {}
    processes: dict[int, str] = {}
    names: dict[int, str] = {}
    categories: dict[int, str] = {}
    sources: dict[int, str] = {}
    for packet in trace.packet:
        assert packet.trusted_packet_sequence_id == 1
        interned, track, event = (
            packet.interned_data,
            packet.track_descriptor,
            packet.track_event,
        )
        names |= {it.iid: it.name for it in interned.event_names}
        categories |= {it.iid: it.name for it in interned.event_categories}
        sources |= {
            it.iid: f"{it.file_name}:{it.line_number}"
            for it in interned.source_locations
        }
        if track.HasField("process"):
            processes[track.process.pid] = tracks[track.uuid] = (
                track.process.process_name
            )
        elif track.HasField("thread"):
            tracks[track.uuid] = (
                f"{processes[track.thread.pid]}/{track.thread.thread_name}"
            )
        elif track.HasField("counter"):
            tracks[track.uuid] = f"{tracks[track.parent_uuid]}/{track.name}"
        if not packet.HasField("track_event"):
            continue
        words = [
            tracks[event.track_uuid],
            packet.timestamp,
            event.Type.Name(event.type)[5:],
        ]
        words += [names[event.name_iid] if event.name_iid else event.name]
        words += [categories[iid] for iid in event.category_iids]
        words += [
            sources[event.source_location_iid] if event.source_location_iid else ""
        ]
        words += [f"out={flow}" for flow in event.flow_ids]
        words += [f"in={flow}" for flow in event.terminating_flow_ids]
        words += [
            f"{it.name}={it.string_value or it.uint_value}"
            for it in event.debug_annotations
        ]
        words += [event.double_counter_value or ""]
        print(*(word for word in words if word != ""))


main(Path(sys.argv[1]))
