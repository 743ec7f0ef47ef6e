// What the page shows is a function of the part of its address after `#`.

const address = {
  get(name) {
    return new URLSearchParams(location.hash.slice(1)).get(name);
  },

  /** This address with `changes`, of which a null drops a member. */
  with(changes) {
    const members = new URLSearchParams(location.hash.slice(1));
    for (const [name, value] of Object.entries(changes))
      value === null ? members.delete(name) : members.set(name, value);
    return `#${members}`;
  },

  /** Makes a step that Back undoes. */
  go(changes) {
    location.hash = this.with(changes);
  },

  /** Makes no step, and leaves it to the caller to show the change. */
  amend(changes) {
    history.replaceState(null, '', this.with(changes));
  }
};

/** How one drawing is shown, which means nothing for the next. */
const NoViewOptions = {
  registers: null,
  lines: null,
  side: null
};

function linkTo(members) {
  return `#${new URLSearchParams(members)}`;
}
