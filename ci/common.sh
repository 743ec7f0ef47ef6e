#!/usr/bin/env bash
# What the scripts share. The caller sets root, the top of the checkout.

# shellcheck disable=SC2034 # For the caller.
targets=x86-64,i386,aarch64,arm,thumb2,mve,riscv64,riscv32

# Prints the caller's opening comment.
usage() {
  sed -n '2,/^[^#]/s/^# \?//p' "$0" >&2
  exit 2
}

fail() {
  echo "$0: error: $1" >&2
  exit 2
}

# discard_reports FILE...: if the build fails, the last run's reports must not pass for this one's.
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
