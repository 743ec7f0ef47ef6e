// The registers of a drawing: their tracks, and what the pass made of them.

/** The register that a word of MIR, or the name of a track, starts with. */
function registerIn(word) {
  return /^[%$][\w-]+/.exec(word)?.[0];
}

class Registers {
  /** `extra` tracks are those that only a mark called for. */
  constructor(drawing, extra) {
    const names = new Set(drawing.tracks.map(track => track.name));
    this.tracks = [
      ...(drawing.tracks_before ?? [])
          .map(
              ({name, live}) =>
                  ({name, live: {before: live.oracle ?? []}, isBefore: true})),
      ...drawing.tracks,
      ...extra.filter(({name}) => !names.has(name) && names.add(name))
    ];
    this.byRegister = grouped(this.tracks, Registers.of);
    const [renumbered, others] =
        [true, false]
            .map(is => (drawing.became ?? [
                       ]).filter(({how}) => (how === 'renumbered') === is));
    this.oldNames = new Map(renumbered.map(({name, into}) => [into[0], name]));
    this.destinies = others;
    this.became = grouped(others, ({name}) => [name]);
    this.cameFrom = grouped(others, ({into}) => into.map(registerIn));
  }

  static of(track) {
    return track.registers ?? [registerIn(track.name) ?? track.name];
  }

  has(name) {
    return this.byRegister.has(name);
  }

  names() {
    return [...this.byRegister.keys()].sort(
        new Intl.Collator('en', {numeric: true}).compare);
  }

  tracksOf(names) {
    return distinct(names.flatMap(name => this.byRegister.get(name) ?? []));
  }

  namedIn(text) {
    return wordsOf(text)
        .map(word => registerIn(word.text))
        .filter(name => this.has(name));
  }

  /**
   * `name`, with a few of the virtual registers that it became or came from.
   */
  withKin(name) {
    const kin = [
      ...(this.became.get(name) ?? [])
          .flatMap(({into}) => into.map(registerIn)),
      ...(this.cameFrom.get(name) ?? [])
          .filter(({how}) => how !== 'assigned')
          .map(from => from.name)
    ];
    return [
      name,
      ...kin.filter(other => this.has(other) && other[0] === '%').slice(0, 3)
    ];
  }

  /** An allocator's choice that the text does not show yet. */
  pendingAssignment(name) {
    return this.byRegister.get(name)?.some(track => !track.isBefore) &&
        this.became.get(name)?.find(({how}) => how === 'assigned')?.into[0];
  }

  /**
   * In words, with `show` applied to each other name. A source that is `told`
   * speaks for itself.
   */
  history(name, show, told = []) {
    const listed = names =>
        [names.slice(0, 6).map(
             (other, index) => [index ? ', ' : '', show(other)]),
         names.length > 6 && ` and ${names.length - 6} more`];
    const Prepositions = {assigned: 'to', spilled: 'to', replaced: 'by'};
    const Origins = {
      joined: 'took in',
      split: 'split from',
      replaced: 'replaces'
    };
    const sources = grouped(
        this.cameFrom.get(name) ?? [],
        from =>
            from.how in Origins && !told.includes(from.name) ? [from.how] : []);
    return [
      ...(this.oldNames.has(name) ? [`was ${this.oldNames.get(name)}`] : []),
      ...[...sources].map(
          ([how,
            all]) => [`${Origins[how]} `, listed(all.map(from => from.name))]),
      ...(this.became.get(name) ?? [])
          .map(({
                 how,
                 into
               }) => [`${how} ${Prepositions[how] ?? 'into'} `, listed(into)])
    ].map((part, index) => [index ? '; ' : ' ', part]);
  }
}
