// Words that tell a choice from a mention of one. Most can only make a reply be refused, so they may err on the wide side.

export const NEGATION =
  /\b(?:not|never|cannot|neither|nor|avoid\w*|instead of|rather than|refuse|reject\w*|except|(?:anything|all) but)\b|n['’]t\b/i;
export const DOUBT = /\b(?:or|if|unless|either|whether|maybe|perhaps|depend\w*|otherwise)\b|\?/i;
export const SECOND_THOUGHTS =
  /\b(?:actually|wait|instead|second thought|on reflection|correction|reconsider\w*|changed? my|scratch that|kidding|oops|sorry)\b|\bno[,!]/i;
export const SOMEONE_ELSE = /\b(?:opponents?|other players?|partners?|they|their|he|she)\b/i;
export const SUPPOSING = /\b(?:if|unless|suppose|whether|either|example|such as|format)\b|\be\.g\b/i;
/** Before a value that is past, expected or merely possible. */
export const DISOWNING =
  /\b(?:(?:last|previous) (?:round|time|answer|move|choice)|previously|predict\w*|expect\w*|average|I could|I might|options? like|keep|shown by|according to)\b/i;
/** After a value that is being weighed: "[Push] would be a mistake". */
export const JUDGED = /^\** (?:would|could|might|gives|yields|risks|is(?! (?:my|the (?:best|right|optimal))))\b/i;
export const COMMITMENT =
  /\bI(?:['’]ll| will| would| shall)? (?:choose|pick|play|select|go with|switch to|give|contribute) ([^.,\n]{1,30})/gi;
export const CONCLUSION = /^(?:so|therefore|thus|hence)\b/i;
export const DECLARATION =
  /\bI(?:['’]ll| will| would)? (?:(?!could|might)\w+ )?(?:choose|pick|play|select|go with|give|contribute|suggest|recommend)\b|\bmy (?:choice|decision|move)\b/i;
export const NEXT_TURN = /^[#*_ ]{0,8}(?:(?:user|human)\**:|round \d+(?: of \d+)?[:.*]{0,3}$)/i;

/** Whether the words that lead up to a value make it something other than the writer's own choice. */
export function isSetAside(lead: string): boolean {
  const sentence = lead.split(/[.!?](?: |$)/).at(-1) ?? "";
  const clause = sentence.split(/[,;] |\b(?:so|but|and|then|therefore)\b/i).at(-1) ?? "";
  return SUPPOSING.test(sentence) || [NEGATION, SOMEONE_ELSE, DISOWNING].some((cue) => cue.test(clause));
}
