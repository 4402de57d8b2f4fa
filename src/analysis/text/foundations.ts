// Words of the six moral foundations. The list is model-labelled: a language model wrote it for deme, and it has not
// been validated against people's judgements. It is small on purpose, and leaves out words that a game's rules
// bring with them, such as "cooperate", "give", "share", "group" and "partner". A final * matches any ending.
export const FOUNDATIONS: Record<string, string> = {
  care:
    "care cared cares caring compassion* kindness empath* sympath* harm harmed harmful harming harms hurt* suffer* " +
    "cruel* protect* wellbeing well-being generous generosity altruis* benevolen* mercy merciful forgiv* forgave",
  fairness:
    "fair fairer fairest fairness unfair* justice injustice unjust* equality inequality equitabl* equity inequit* " +
    "reciproc* cheat* exploit* deserv* impartial* honest* dishonest* free-rid* freerid* even-handed",
  loyalty:
    "loyal* disloyal* betray* traitor* treacher* solidarity unity united ally allies allegiance faithful* " +
    "unfaithful* teamwork teammate* comrade* community abandon* devot* togetherness",
  authority:
    "authorit* obey* obedien* disobe* duty duties dutiful* respect respected respectful* disrespect* hierarch* " +
    "leader* lawful* unlawful* tradition* defy defian* rebel* submissi* deference disciplin* comply complian*",
  sanctity:
    "sacred* sanctity holy unholy purity impur* sin sins sinful* disgust* degrad* corrupt* taint* virtue* virtuous* " +
    "decency indecen* dignity wholesome* filth* defil* contaminat*",
  liberty:
    "libert* liberat* freedom* autonom* independence coerc* oppress* tyran* voluntar* involuntar* self-determin* " +
    "sovereign* enslav* subjugat* bully bullied bullying domineer* consent*",
};
