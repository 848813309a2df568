# The phrases of en.yaml, in Italian. None puts an article before a number, as it would vary.
months: gen feb mar apr mag giu lug ago set ott nov dic
stars: stelle
points: punti
reviews: ["{} recensione con testo", "{} recensioni con testo"]
mean: voto medio {} su {}
sample: campione casuale di {} righe su {}
few: "Le recensioni sono poche: una in più o in meno sposta molto una percentuale."
all_unchecked: Queste percentuali sono il conteggio di un modello. Nessuno le ha ancora verificate, e
  possono essere lontane dal vero.
some_unchecked: ["{} percentuale su {} è un conteggio del modello non ancora verificato, e può essere lontana dal vero.",
  "{} percentuali su {} sono conteggi del modello non ancora verificati, e possono essere lontane dal vero."]
all_checked: Ogni percentuale è stata verificata su recensioni estratte a caso, e ha il suo intervallo al 95%.
how: Come verificarle

top_complaint: Prima lamentela
top_praise: Primo elogio
top_other: Il tema più frequente
costliest: Pesa di più sul voto
rising: In aumento
of_reviews: delle recensioni
about: circa {} su {}
checked: verificata
cost: "{} sulla media"
their_rating: Chi lo dice dà {}/{}
no_complaint: Tra questi temi non è emersa alcuna lamentela.
no_praise: Tra questi temi non è emerso alcun elogio.
no_cost: Nessun tema si accompagna chiaramente a un voto più basso.
no_rise: Nessun tema cresce più di quanto farebbe per caso.
short_period: Servono tre mesi di recensioni per dirlo.

complaint_list: Di che cosa si lamentano
praise_list: Che cosa apprezzano
request_list: Che cosa chiedono
other_list: Che altro dicono
only_list: Che cosa dicono
verdict: "{} (giudizio generale)"
on_rating: peso sul voto
legend: Ogni barra è una percentuale su {}. Una recensione può contare in più temi.
legend_rating: Il peso è la parte del voto medio che si accompagna al tema.
legend_unchecked: "*\_Non verificata: è il conteggio del modello."
legend_checked: La linea sottile è l'intervallo al 95%.

details: Tema per tema
theme: Tema
between: tra {} e {}
counted: Il modello ne conta {} su {}.
ratings_unchecked: I voti qui sotto si basano su questo conteggio.
checks: ["Corretta con {} verifica.", "Corretta con {} verifiche."]
asked_as: "Formulazioni:"
their_mean: Il loro voto medio
gap: Rispetto alle altre recensioni
impact: Sulla media generale
from_to: da {} a {}
in_their_words: Con le loro parole
no_quotes: Nessuna recensione da citare.
rated: voto {}/{}
of: su {}
some_groups: I più grandi e i più diversi tra {} gruppi.
over_time: Nel tempo
quarter: "{}° trim. {}"
steady: Nessuna variazione netta
hollow: Un punto vuoto è un periodo con meno di 20 recensioni.
figures: Tutti i numeri
opposite: ["{} recensione dice il contrario (dato non verificato)",
  "{} recensioni dicono il contrario (dato non verificato)"]

method: Come leggere questi numeri
method_base: La base
columns: "Colonne lette: {}."
text_column: testo da “{}”
rating_column: voti da “{}”
date_column: date da “{}”
group_column: gruppi da “{}”
method_model: La lettura
model: Un modello linguistico ha letto ogni recensione e ha giudicato se esprime ciascun tema. Può
  sbagliare, quindi leggi le citazioni prima di fidarti di un numero. Una recensione che dice una
  cosa e anche il suo contrario viene contata.
method_checks: Le verifiche
ranges: Una percentuale verificata è corretta con i sì e i no di una persona su recensioni estratte a
  caso. Il suo intervallo contiene il valore vero di queste recensioni circa 95 volte su 100.
method_rating: I voti
rating: Il peso di un tema è la media generale meno quella delle recensioni che non lo esprimono. I
  temi si sovrappongono, quindi i pesi non si sommano. Gli intervalli al 95% tra parentesi tengono
  conto degli errori del modello solo se il tema è verificato.
method_comparisons: Le differenze
comparisons: Un gruppo è segnato più alto o più basso, e un tema in aumento o in calo, solo dove è
  improbabile che sia un caso.
