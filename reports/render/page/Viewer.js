// One step of one function: its diff, with live ranges and control flow.

/** About how many rows a screen has room for. */
const ScreenRows = 20;
const FirstColumns = 8, MostColumns = 28;

class Viewer {
  /**
   * `finding` may be null. `siblings` are all the findings of the step.
   * `identity` holds the members of the address that lead here.
   */
  constructor(drawing, finding, siblings, identity) {
    Object.assign(this, {drawing, finding, identity});
    this.rows = diffRows(drawing);
    this.path = new Set(finding?.path);
    this.registers =
        new Registers(drawing, siblings.flatMap(f => f.drawing.tracks));
    this.marks = new Map();
    for (const {drawing: {marks}, severity} of siblings)
      for (const [name, spans] of Object.entries(marks ?? {})) {
        const ofTrack = this.marks.get(name) ?? {};
        ofTrack[severity] = [...ofTrack[severity] ?? [], ...spans];
        this.marks.set(name, ofTrack);
      }
    this.foci = this.findFoci();
    this.first = this.firstRegisters();
    this.chosen = address.get('registers')
                      ?.split(' ')
                      .filter(name => this.registers.has(name)) ??
        this.first;
    this.unfolded = new Set();
    this.reveal = this.reveal.bind(this);
  }

  /** Marks the rows that the finding points at, and lists them by weight. */
  findFoci() {
    const {at, notes = [], changes = [], message, severity} =
        this.finding ?? {};
    const rowAt = (side, excerpt) => excerpt &&
        this.rows.find(
            row => side in row &&
                ('position' in excerpt ?
                     row[side] === excerpt.position :
                     row.label === row && blockOf(row) === excerpt.block));
    const point = (side, excerpt, role, text) => {
      const row = rowAt(side, excerpt);
      if (!row) return null;
      row.role ??= role;
      row.excerpt ??= excerpt;
      if (text)
        row.callouts = [
          ...row.callouts ?? [],
          {kind: 'callout', role, message: text, passed: row.passed}
        ];
      return row;
    };
    const pointed = [
      point('after', at, `fault ${severity}`, message),
      ...notes.filter(note => !note.before)
          .map(note => point('after', note.at, 'witness', note.message)),
      ...notes.filter(note => note.before)
          .map(note => point('before', note.at, 'witness')),
      ...changes.flatMap(
          change =>
              [rowAt('after', change.after), rowAt('before', change.before)])
    ];
    return distinct(
        pointed.flatMap(row => [row, row?.partner]).filter(Boolean));
  }

  /** Those in dispute, those that the finding names, and those that changed. */
  firstRegisters() {
    const {registers} = this;
    const differing = row =>
        comparedWords(row.text, row.oldText ?? row.partner?.text ?? '')
            .filter(({other}) => !other)
            .map(word => word.text)
            .join(' ');
    const named = this.foci.flatMap(
        row => registers.namedIn(row.text.slice(...markedRange(row))));
    const marked = this.finding ?
        Object.keys(this.finding.drawing.marks ?? {}) :
        [...this.marks.keys()];
    const disputed =
        registers.tracks
            .filter(track => !track.isBefore && marked.includes(track.name))
            .map(
                track =>
                    named.find(name => Registers.of(track).includes(name)) ??
                    (registers.has(track.name) ? track.name :
                                                 Registers.of(track)[0]));
    const rows = this.finding ? this.foci :
                                this.rows.filter(isChange).slice(0, ScreenRows);
    const others = [
      ...named,
      ...rows.filter(isChange)
          .flatMap(row => registers.namedIn(differing(row)))
          .flatMap(name => registers.withKin(name)),
      ...(rows.length ? rows : this.rows.slice(0, ScreenRows))
          .flatMap(row => registers.namedIn(row.text ?? ''))
    ];
    const first = distinct(disputed);
    for (const name of distinct(others))
      if (!first.includes(name) &&
          (!first.length ||
           registers.tracksOf([...first, name]).length <= FirstColumns))
        first.push(name);
    return first;
  }

  visibleRows(lines, side) {
    const sought = this.chosen.filter(
        name => !this.first.includes(name) && name[0] === '%');
    const isSought = row => sought.length &&
        this.registers.namedIn(row.text).some(name => sought.includes(name));
    const rows = this.rows.filter(
        row => side === 'both' || side in row || row.kind === 'gap');
    const reachOf = row => {
      if (this.foci.includes(row)) return this.reach;
      if (lines === 'changes' && isChange(row)) return 2;
      return lines === 'all' || this.unfolded.has(row) || isSought(row) ? 0 :
                                                                          -1;
    };
    return foldRows(rows, reachOf)
        .flatMap(row => [row, ...side !== 'before' && row.callouts || []]);
  }

  /** Opens as much as leaves the finding on one screen with its causes. */
  chooseFolding() {
    const hasChanges = this.rows.some(isChange), count = this.rows.length;
    const tried = [
      (count <= 2 * ScreenRows || !(this.foci.length || hasChanges)) &&
          ['all', 2],
      hasChanges && (count < 4000 || !this.foci.length) && ['changes', 2],
      ...this.foci.length ? [['fault', 3], ['fault', 1], ['fault', 0]] : []
    ];
    for ([this.lines, this.reach] of tried.filter(Boolean)) {
      this.draw();
      if (this.scrollToFoci()) return;
    }
  }

  set(name, value) {
    address.amend({...this.identity, [name]: value});
    this[name] = value;
    this.draw();
    this.scrollToFoci();
  }

  choose(names) {
    while (names.length > 1 &&
           this.registers.tracksOf(names).length > MostColumns)
      names.shift();
    this.chosen = names;
    address.amend({...this.identity, registers: names.join(' ')});
    this.drawInPlace();
  }

  toggle(name) {
    this.choose(
        this.chosen.includes(name) ?
            this.chosen.filter(other => other !== name) :
            distinct(
                [...this.chosen, ...this.registers.withKin(name).reverse()]));
    this.showChip(name);
  }

  showChip(name) {
    const chip = [...this.heading.querySelectorAll('.chip')].find(
        node => node.dataset.chip === name);
    if (chip) chip.parentNode.scrollTop = chip.offsetTop;
  }

  /** Chooses `name`, and goes to the first line that has it. */
  seek(name) {
    if (!this.chosen.includes(name)) this.toggle(name);
    const row = this.rows.find(
        row => this.registers.namedIn(row.text ?? '').includes(name));
    if (row) this.reveal(row);
    this.showChip(name);
  }

  unfold({hidden}) {
    const Step = 100;
    for (const row of [...hidden.slice(0, Step), ...hidden.slice(-Step)])
      this.unfolded.add(row);
    this.drawInPlace();
  }

  reveal(row) {
    if (this.side !== 'both' && !(this.side in row)) this.set('side', 'both');
    const index = this.rows.indexOf(row);
    for (const near of this.rows.slice(Math.max(index - 2, 0), index + 6))
      this.unfolded.add(near);
    this.draw();
    this.scrollTo([row]);
    this.elements.get(row).classList.add('sought');
  }

  /** Centres as many of `rows` as fit, and says whether all do. */
  scrollTo(rows) {
    const room = this.code.clientHeight - this.heading.offsetHeight - 24;
    let top = Infinity, bottom = 0, allFit = true;
    for (const node of rows.map(row => this.elements.get(row))
             .filter(Boolean)) {
      const [from, to] = [
        Math.min(top, node.offsetTop),
        Math.max(bottom, node.offsetTop + node.offsetHeight)
      ];
      if (!bottom || to - from <= room)
        [top, bottom] = [from, to];
      else
        allFit = false;
    }
    this.code.scrollTop = bottom &&
        top - this.heading.offsetHeight - Math.max(room - bottom + top, 0) / 2;
    return allFit;
  }

  scrollToFoci() {
    return this.scrollTo(
        this.foci.length ? this.foci : this.rows.filter(isChange).slice(0, 1));
  }

  /** Leaves the row under the pointer, or else the top one, where it is. */
  drawInPlace() {
    const top = this.code.scrollTop + this.heading.offsetHeight;
    const lines = [...this.elements].filter(([row]) => row.text);
    const [row, node] = lines.find(([, node]) => node.matches(':hover')) ??
        lines.find(([, node]) => node.offsetTop >= top) ?? [];
    const was = node?.getBoundingClientRect().top;
    this.draw();
    if (this.elements.has(row))
      this.code.scrollTop +=
          this.elements.get(row).getBoundingClientRect().top - was;
  }

  draw() {
    const tracks =
        this.registers.tracksOf(this.chosen)
            .filter(
                track => this.side === 'both' ||
                    Boolean(track.isBefore) === (this.side === 'before'));
    this.columns = columnsOf(tracks, this.marks);
    const rows = this.visibleRows(this.lines, this.side);
    this.elements = new Map(rows.map(row => [row, rowElement(row, this)]));
    this.heading = html(
        'div', {class: 'heading'}, columnNames(this.columns),
        registerChips(this));
    const {scrollTop} = this.code;
    refill(this.code, this.heading, [...this.elements.values()]).scrollTop =
        scrollTop;
    refill(this.tools, toolbar(this));
    refill(this.keys, legend(this, rows));
  }

  mount(parent) {
    const among = (name, values) =>
        values.find(value => value === address.get(name));
    this.side =
        among('side', this.drawing.before.length ? ['before', 'after'] : []) ??
        'both';
    const click = ({target}) => {
      const name = target.closest('.text [data-register]')?.dataset.register;
      if (name && getSelection().isCollapsed) this.toggle(name);
    };
    this.tools = html('div', {class: 'tools'});
    this.code = html('div', {class: 'code', click});
    this.keys = html('div', {class: 'legend'});
    const flow = html(
        'div', {class: 'flow'}, html('h3', {}, 'Control flow'),
        graph(
            this.drawing.blocks, this.finding?.path ?? [],
            this.foci.map(blockOf), name => {
              const label = this.rows.find(
                  row => 'after' in row && blockOf(row) === name);
              if (label) this.reveal(label);
            }));
    parent.append(
        this.tools, html('div', {class: 'panes'}, this.code, flow), this.keys);
    this.chooseFolding();
    const lines = among('lines', ['fault', 'changes', 'all']);
    if (lines && lines !== this.lines) this.set('lines', lines);
    const place = (flow.querySelector('.at') ?? flow.querySelector('.block'))
                      ?.getBoundingClientRect();
    const frame = flow.getBoundingClientRect();
    if (place)
      flow.scrollTo(
          place.x - frame.x - (frame.width - place.width) / 2,
          place.y - frame.y - frame.height * 0.7);
  }
}
