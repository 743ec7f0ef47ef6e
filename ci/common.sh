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

# judged COMMAND...: succeeds if regproof did its job, whether or not it found errors.
judged() {
  "$@" || (($? == 1))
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
