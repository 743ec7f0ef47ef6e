// A line of MIR as words, and which of them two lines do not share.

const FlagsAndWord = /((?:(?:killed|dead|undef|internal) )*)([^\s,]+)/g;

/** `begin` is that of the flags, and `end` that of the word after them. */
function wordsOf(line) {
  return [...line.matchAll(FlagsAndWord)].map(
      ({0: all, 1: flags, 2: text, index}) => ({
        text,
        flags: flags.match(/\w+/g) ?? [],
        begin: index,
        end: index + all.length
      }));
}

function withoutFlags(line) {
  return line.replace(FlagsAndWord, '$2');
}

/** For each word of `mine`, the same word of `its`, if it has one. */
function counterparts(mine, its) {
  const isSame = (i, j) => mine[i].text === its[j]?.text;
  // By place if that will do, so that both of two swapped operands show.
  if (mine.length === its.length)
    return its.map((word, i) => isSame(i, i) && word);
  const common = [...mine, ''].map(() => Array(its.length + 1).fill(0));
  for (let i = mine.length; i--;)
    for (let j = its.length; j--;)
      common[i][j] = isSame(i, j) ?
          common[i + 1][j + 1] + 1 :
          Math.max(common[i + 1][j], common[i][j + 1]);
  const found = [];
  for (let i = 0, j = 0; i < mine.length;)
    if (isSame(i, j))
      found[i++] = its[j++];
    else if (j < its.length && common[i][j] === common[i][j + 1])
      ++j;
    else
      found[i++] = false;
  return found;
}

/** The words of `line`, each with the `other` that it has in `otherLine`. */
function comparedWords(line, otherLine = line) {
  const mine = wordsOf(line);
  const found =
      line === otherLine ? mine : counterparts(mine, wordsOf(otherLine));
  return mine.map((word, index) => ({...word, other: found[index]}));
}
