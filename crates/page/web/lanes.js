// The timeline's data, unpacked for drawing and for look-up by time.

/** The first index below `count` for which `isPast` holds, which must then hold for all later ones. @param {number} count @param {(index: number) => boolean} isPast */
export function firstIndex(count, isPast) {
  let [low, high] = [0, count];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (isPast(middle)) high = middle;
    else low = middle + 1;
  }
  return low;
}

/** What one thread or stream did. The parts of a merged block share its start and end. */
export class Lane {
  isOpen = false;
  depth = 0;

  /** @param {LaneData} data @param {number[]} depths By path. */
  constructor(data, depths) {
    const count = data.stretches.length / 2;
    this.data = data;
    this.starts = new Float64Array(count);
    this.ends = new Float64Array(count);
    this.paths = new Uint32Array(count);
    this.isMerged = new Uint8Array(count);
    let [time, first] = [0, 0];
    for (let index = 0; index < count; index++) {
      const code = data.stretches[2 * index + 1];
      if (code % 3 !== 2) first = index;
      this.starts[index] = first === index ? time : this.starts[first];
      time += data.stretches[2 * index];
      for (let part = first; part <= index; part++) this.ends[part] = time;
      this.paths[index] = code / 3;
      this.isMerged[index] = code % 3;
      this.depth = Math.max(this.depth, depths[this.paths[index]]);
    }
  }

  /** The first stretch that ends after `time`. @param {number} time */
  at(time) {
    return firstIndex(this.ends.length, (index) => this.ends[index] > time);
  }

  /** The part of its block that a stretch takes. @param {number} index */
  share(index) {
    return this.data.stretches[2 * index] / (this.ends[index] - this.starts[index]);
  }
}

/** @param {IntervalData} intervals @param {number} lanes */
function intervalsByLane(intervals, lanes) {
  /** @type {IntervalData["kept"][]} */
  const lists = Array.from({ length: lanes }, () => []);
  for (const interval of intervals.kept) lists[interval[2]].push(interval);
  return lists;
}

export class Trace {
  /** @param {TimelineData} data @param {Region[]} regions */
  constructor(data, regions) {
    this.data = data;
    /** By path. */
    this.regions = data.paths.map(([, region]) => regions[region]);
    this.parents = data.paths.map(([parent]) => parent);
    this.kinds = data.paths.map(([, , kind]) => kind);
    this.depths = [0];
    for (const parent of this.parents.slice(1)) this.depths.push(this.depths[parent] + 1);
    this.lanes = data.lanes.map((lane) => new Lane(lane, this.depths));
    this.waits = intervalsByLane(data.waits, this.lanes.length);
    this.critical = intervalsByLane(data.critical, this.lanes.length);
  }

  /** The caller of `path` at `depth`, or 0. @param {number} path @param {number} depth */
  ancestor(path, depth) {
    let at = this.depths[path] < depth ? 0 : path;
    while (this.depths[at] > depth) at = this.parents[at];
    return at;
  }

  /** @param {number} lane */
  name(lane) {
    const { process, name } = this.data.lanes[lane];
    return this.data.processes[process] + (name && `, ${name}`);
  }
}
