#!/usr/bin/env bash
# What the scripts share. The caller sets root, the top of the checkout.

# shellcheck disable=SC2034 # For the caller.
targets=x86-64,i386,aarch64,arm,thumb2,mve

# Prints the caller's opening comment.
usage() {
  sed -n '2,/^[^#]/s/^# \?//p' "$0" >&2
  exit 2
}

fail() {
  echo "$0: error: $1" >&2
  exit 2
}

# tethered COMMAND...: runs a program so that it, and all that it starts, ends with this script.
# timeout gives it a process group, and passes on a signal to the whole of that.
tethered() {
  local signal status=0
  for signal in HUP INT TERM; do
    # shellcheck disable=SC2064 # $signal is meant now, and the rest later.
    trap "kill \$! 2>/dev/null || true; wait; trap - $signal; kill -$signal \$BASHPID" "$signal"
  done
  setpriv --pdeathsig TERM timeout 0 "$@" &
  wait $! || status=$?
  trap - HUP INT TERM
  return "$status"
}

# judged COMMAND...: succeeds if regproof did its job, whatever it found or could not prove.
judged() {
  tethered "$@" || [[ $? == [13] ]]
}

# discard_reports FILE...: whatever stops this run, the last one's reports must not pass for its own.
# A link, a pipe or a device is written through, so it stays. Fails on a file that is no report.
discard_reports() {
  local file
  for file; do
    [[ ! -f $file || ! -s $file ]] ||
      grep -qE '^# regproof: |"schema": ?[0-9]|"name": "regproof"|<testsuites name="regproof"' "$file" ||
      fail "$file is not a report of regproof's, and would be overwritten"
  done
  for file; do
    [[ -f $file ]] || continue
    if [[ -L $file ]]; then : >"$file"; else rm "$file"; fi
  done
}

# llvm_major REGPROOF
llvm_major() {
  "$1" --version | sed -n 's/^LLVM \([0-9]*\).*/\1/p'
}

# The files of corpus/ whose RUN line has gone wrong in some LLVM.
corpus_inputs() {
  printf '%s\n' "${root:?}"/corpus/{bugs/*/before,repros/*,found/*}.mir
}

# unfit_inputs REGPROOF FILE...: those that it cannot read or run, or that are invalid for it.
unfit_inputs() {
  local report
  report=$(mktemp --suffix=.json)
  "$1" check --run-lines --pass=input --timeout=5 "${@:2}" --report="$report" &>/dev/null || true
  jq -r '.problems[].file, (.findings[] | select(.pass == "input" and .severity == "error").file)' \
    "$report"
  rm "$report"
}
