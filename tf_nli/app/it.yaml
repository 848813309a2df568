name: Italiano
tagline: Scrivi una frase e scopri quali recensioni la confermano.
reviews_tab: Interroga le recensioni
pair_tab: Prova due frasi
upload: Carica le tue recensioni (Excel, CSV o testo, fino a {} MB)
sample: Prova con recensioni di esempio
column: In quale colonna sono le recensioni?
start: Leggi le recensioni
resume: Riprendi la lettura
stop: Ferma
rows: "Righe: {}"
preview: "Le prime recensioni:"
reading: Lettura delle recensioni
minutes_left: ancora {} min circa
almost: manca meno di un minuto
stopped: Lettura fermata. Quello che è stato letto non va perso.
partial: Per ora le risposte vengono da {} righe su {}, scelte a caso.
question: La tua domanda, come frase che scriverebbe un cliente
question_example: Ho pagato troppo
ask: Chiedi
ready_made: "Domande già pronte:"
remove: Togli
waiting: In attesa delle recensioni
wording: Un altro modo di dirlo
add: Aggiungi
by: Suddividi per
nothing: (niente)
largest: I {} gruppi più grandi su {}. Il file Excel li contiene tutti.
unsure: Verifica la quota
how_to_check: Rispondi ad alcune recensioni in “Verifica la quota”.
counted_only: Sono i conteggi del modello, non verificati. Dopo la verifica, il file Excel ha l'intervallo di ogni gruppo.
answered: Le tue risposte
unsure_note: Sono estratte a caso. Ogni risposta restringe l'intervallo della quota e migliora i risultati di tutte le altre recensioni.
agrees: Conferma la frase?
"yes": Sì
"no": "No"
sure: sicurezza {}
yours: La tua risposta
none: Qui non ci sono recensioni.
previous: Precedenti
next: Successive
more: Mostrane altre
range: "{}–{} di {}"
download_xlsx: Risultati per Excel
download_csv: Risultati in CSV
download_questions: Le tue domande
download_labels: Le tue risposte
download: "Scarica:"
premise: Quello che qualcuno ha scritto
premise_example: 200 euro a notte per una stanza così piccola sono un furto.
hypothesis: La frase da verificare
hypothesis_example: Ho pagato troppo
compare: Confronta
caveat: Le recensioni sono lette da un modello, che può sbagliare. Leggine qualcuna prima di fidarti di un numero.
bad_file: Non è stato possibile leggere il file. Prova con un file Excel (.xlsx) o CSV con una recensione per riga.
no_column: Scegli la colonna che contiene le recensioni.
empty_column: In quella colonna non c'è testo. Scegline un'altra.
bad_question: Scrivi una frase breve, come “La camera è pulita”.
too_many: Le domande sono troppe. Togline prima qualcuna.
bad_groups: Non si può suddividere per quella colonna. Scegline un'altra.
nothing_yet: Non c'è ancora niente da scaricare. Prima leggi le recensioni e fai una domanda.
index_failed: Non è stato possibile finire la lettura. Forse il disco del server è pieno.
two_sentences: Scrivi tutte e due le frasi.
failed: Qualcosa non ha funzionato. Domande e risposte sono al sicuro; riprova.
sets:
  Hotel:
    Sporcizia: [La camera è sporca, Il bagno non è pulito]
    Rumore: [La camera è rumorosa]
    Personale gentile: [Il personale è cordiale]
    Buona colazione: [La colazione è buona]
    Buona posizione: [La posizione è comoda]
    Prezzo alto: [Il prezzo è troppo alto]
  Ristoranti:
    Buon cibo: [Il cibo è ottimo]
    Servizio lento: [Il servizio è lento, Abbiamo aspettato a lungo]
    Personale scortese: [I camerieri sono scortesi]
    Bel locale: [L'ambiente è piacevole]
    Porzioni scarse: [Le porzioni sono scarse]
    Conto salato: [Il conto è troppo alto]
  Negozi online:
    Consegna in ritardo: [La consegna è arrivata in ritardo]
    Danneggiato: [Il prodotto è arrivato danneggiato]
    Buona qualità: [Il prodotto è di buona qualità]
    Diverso dalla descrizione: [Il prodotto è diverso dalla descrizione]
    Assistenza scadente: [L'assistenza clienti è scadente]
    Conveniente: [Il rapporto qualità prezzo è ottimo]
