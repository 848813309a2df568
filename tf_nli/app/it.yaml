name: Italiano
language: Lingua
notices: Messaggi
themes: Temi
pair_tab: Prova due frasi
tagline: Che cosa dicono i tuoi clienti?
steps: Carica le recensioni o le risposte a un questionario. Trovi i loro temi, verifichi quelli che contano con qualche sì o no, e scarichi il report.
upload: Carica le tue recensioni
formats: Excel, CSV o testo, fino a {limit} MB. Puoi anche trascinare qui il file.
sample: Prova con recensioni di esempio
sample_name: l'esempio
other_file: Carica un altro file
opening: Apro {file}…
upload_again: Carica di nuovo {file} per vederne i numeri. I tuoi temi e le tue risposte sono tutti qui.
change: modifica
sheets: Fogli
all_sheets: Leggili tutti
which_text: In quali colonne sono le recensioni?
role_: Non letta
role_text: Recensioni
role_praise: Cosa è piaciuto
role_complaint: Cosa non è piaciuto
column_rating: Voto
column_date: Data
column_by: Gruppi
column_date_order: Ordine delle date
column_header_row: Riga con i nomi delle colonne
column_encoding: Codifica
column_quoting: Virgolette
no_column: (nessuna)
detected: Come risulta dal file
dmy: Prima il giorno (31/12)
mdy: Prima il mese (12/31)
is_name: È il nome della colonna
is_review: È una recensione
file_details: Se la tabella sembra sbagliata
no_header: Non c'è
quotes_are_text: Sono testo normale
reading: Leggo le recensioni.
minutes_left: Ancora {minutes} min circa.
almost: Manca meno di un minuto.
stopped: Lettura fermata. Quello che è stato letto non va perso.
partial: Per ora i numeri vengono da {rows} righe su {total}, scelte a caso.
stop: Ferma
resume: Riprendi la lettura
question: Aggiungi un tema, come frase che scriverebbe un cliente
question_example: Ho pagato troppo
ask: Chiedi
open_question: 'A una domanda aperta rispondono i temi: ecco di cosa si lamentano e cosa apprezzano. Per contare altro, scrivilo come frase, ad esempio “Ho pagato troppo”.'
topic: 'Qui si contano le recensioni che lo nominano ({words}), nel bene o nel male. Per contare gli elogi o le lamentele, scegli una frase:'
mentions: menzioni
themes_title: Che cosa dicono le recensioni
waiting: In attesa delle recensioni.
searching: Cerco i temi…
first_themes: Questi primi temi vengono da un campione. Se non ci lavori, a lettura finita vengono cercati di nuovo.
unchecked_note: Una quota non verificata è il conteggio del modello, e può essere lontana dal vero. Apri un tema e premi “Verifica la quota”.
how_to_check: Per verificare una quota, apri il suo tema nell'app, premi “Verifica la quota” e scarica di nuovo questo file.
kinds_complaint: Lamentele
kinds_praise: Elogi
kinds_request: Richieste
kinds_other: Altri temi
kind: Tipo
kind_complaint: Lamentela
kind_praise: Elogio
kind_request: Richiesta
kind_other: Altro
new_theme: nuovo
more_themes: Cerca altri temi
ready_made: 'Già pronti:'
removed: Temi tolti
restore: Ripristina
unchecked: non verificata
range: da {low} a {high}
checks: 'intervallo al 95%; verifiche: {count}'
rising: in aumento
falling: in calo
higher: più del resto
lower: meno del resto
rating_gap: voto {gap} rispetto al resto
counting: Sto contando…
back: ← Tutti i temi
asked_as: 'Formulazioni:'
by_month: Per mese
by_group: Per {column}
thin: Una barra chiara ha troppo poche recensioni per fidarsi. Premi una barra per leggerne le recensioni.
of_reviews: su {count} recensioni
or: o
blank: (vuoto)
largest: '{count} gruppi su {total}: i più diversi e i più grandi. Il file Excel li contiene tutti.'
association: I voti mostrano che cosa accompagna un tema, non che cosa esso causa.
counts_title: Il conteggio del modello
counts: 'Confermano: {entailment}. Smentiscono: {contradiction}. Non ne parlano: {neutral}.'
only_noes: Nessuna risposta è ancora un sì. Cerca una parola nelle recensioni qui sotto e rispondi Sì a una che va bene, o riformula il tema.
reviews: Recensioni
review: Recensione
which_reviews: Quali recensioni
label_entailment: Quelle che confermano
label_contradiction: Quelle che smentiscono
label_neutral: Quelle che non ne parlano
label_answered: Quelle a cui hai risposto
label_all: Tutte
model_entailment: Contata.
model_contradiction: Contata come smentita.
model_neutral: Non contata.
agrees: Conferma il tema?
search_title: Cerca nelle recensioni
search_word: Una parola da cercare
search: Cerca
found: 'Recensioni: {count}'
drop_filter: Togli il filtro {name}
more: Mostrane altre
check: Verifica la quota
check_later: Potrai verificare a lettura finita. Per verificare subito il campione, ferma la lettura nella prima schermata.
check_note: Sono estratte a caso. Due o tre dozzine di risposte danno un intervallo utile.
check_question: Questa recensione dice “{statement}”?
drawing: Estraggo una recensione…
all_checked: Non ci sono altre recensioni da verificare.
'yes': Sì
'no': 'No'
skip: Salta
undo: Annulla
done: Fatto
keys: 'Tasti: S sì, N no, → salta, ← annulla, Esc fatto.'
edit: Modifica o unisci
theme_name: Nome
wordings: Come potrebbe dirlo un cliente, una frase per riga
words_to_find: Parole da cercare, una per riga
forget: 'Il significato è cambiato: dimentica le mie risposte'
save: Salva
saved: Salvato.
cancel: Lascia stare
merge_with: Oppure uniscilo a un altro tema
merge: Unisci
merged: Uniti. Il tema unito va verificato di nuovo.
remove: Togli
was_removed: Hai tolto “{name}”.
dismiss: Chiudi
take: I risultati e il tuo lavoro
download_report: Scarica il report
download_xlsx: Risultati per Excel
download_csv: Risultati in CSV
download_questions: Le tue domande
download_labels: Le tue risposte
preparing: Preparo il file…
kept: Temi, risposte e scelte restano in questo browser. Salvali per continuare in un altro.
save_work: Salva il mio lavoro
load_work: Riapri un lavoro salvato
loaded: 'Fatto. Temi: {questions}; risposte: {answers}.'
clear: Cancella il mio lavoro
sign_out: Esci
clear_warning: Temi, risposte e scelte vengono cancellati da questo browser, e i tuoi file dal server. Se vuoi ritrovarlo, salva prima il lavoro.
clear_all: Cancella tutto
login: Accedi
login_again: L'accesso è scaduto. Scrivi la password per riprendere da dove eri.
password: Password
enter: Entra
lost: Il server non risponde. Il tuo lavoro è al sicuro, e la pagina riprende appena torna.
unsaved: Questo browser non riesce a conservare il tuo lavoro. Premi “Salva il mio lavoro” prima di chiudere la pagina.
premise: Che cosa ha scritto qualcuno
premise_example: 200 euro a notte per una stanza così piccola sono un furto.
hypothesis: La frase da verificare
compare: Confronta
verdict_entailment: Conferma (sicurezza {sure}%)
verdict_contradiction: Smentisce (sicurezza {sure}%)
verdict_neutral: Non ne parla (sicurezza {sure}%)
caveat: Le recensioni sono lette da un modello, che può sbagliare. Leggine qualcuna prima di fidarti di un numero.
errors:
  failed: Qualcosa non ha funzionato. Temi e risposte sono al sicuro; riprova.
  wrong-password: La password non è giusta.
  too-large: Supera il limite di {limit} MB. Tieni solo le colonne che servono, o dividi il file.
  proxy-limit: Il server davanti all'app rifiuta un file così grande. Chiedi a chi lo gestisce di alzare il limite.
  unreadable: Non riesco ad aprire {file}. Chiudilo negli altri programmi e riprova.
  empty: '{file} è vuoto. Controlla che sia stato salvato per intero.'
  no-rows: '{file} non ha righe sotto i nomi delle colonne. Se l''unica riga è una recensione, indica qui sotto che i nomi non ci sono.'
  not-a-table: '{file} non è una tabella. Salvalo come Excel (.xlsx) o CSV, con una recensione per riga.'
  damaged: '{file} è danneggiato o incompleto. Esportalo di nuovo.'
  unreadable-workbook: '{file} è danneggiato o ha una password. Aprilo e salvalo di nuovo come semplice .xlsx.'
  bad-json: '{file} non è un JSON valido alla riga {line}. Esportalo di nuovo, o come CSV.'
  several-lists: '{file} contiene più elenchi ({lists}). Esporta solo le recensioni, in CSV o Excel.'
  several-sheets: 'Potrebbero esserci recensioni in più fogli: {sheets}. Quali devo leggere?'
  no-sheet: Spunta almeno un foglio.
  header-unclear: Il file comincia con “{text}”. È il nome della colonna o una recensione?
  no-header: Non trovo i nomi delle colonne di {file}. Scegli qui sotto la loro riga.
  long-row: La riga {line} di {file} ha {cells} celle invece di {expected}. Scegli qui sotto la riga dei nomi delle colonne, o salva il file come Excel.
  bad-quote: Alla riga {line} di {file} le virgolette non si chiudono. Indica qui sotto che sono testo normale, o salva il file come Excel.
  bad-encoding: La riga {line} di {file} non è in {encoding}. Scegli qui sotto la codifica, o salva il file come CSV UTF-8.
  mixed-encodings: '{file} mescola due codifiche, e gli accenti sarebbero letti male. Salva ogni parte come CSV UTF-8, o scegline una qui sotto.'
  cell-too-long: '{file}: una cella supera i {limit} caratteri. Accorciala.'
  line-too-long: '{file}: una riga supera i {limit} caratteri. Controlla che il file sia una tabella.'
  too-many-columns: '{file} ha più di {limit} colonne. Tieni quelle che servono.'
  too-many-rows: '{file} ha più di {limit} righe. Dividilo.'
  too-deep: '{file} ha troppi livelli. Esportalo come tabella semplice.'
  too-many-values: '{file} ha più di {limit} valori. Esportalo come CSV.'
  too-sparse: '{file} copre un''enorme area di celle vuote. Elimina le celle sparse lontano dalla tabella.'
  too-packed: '{file} decompresso supera i {limit} MB. Salvalo come CSV.'
  no-text-column: In quale colonna sono le recensioni? Sceglila qui sotto.
  several-text-columns: 'Più colonne contengono testo: {columns}. Scegli qui sotto quali leggere.'
  no-text: In “{chosen}” di {file} non c'è testo, solo numeri, date o celle vuote. Scegli qui sotto la colonna delle recensioni.
  no-column: In questo file non c'è la colonna “{column}”. Scegline un'altra qui sotto.
  two-roles: “{column}” non può essere insieme elogio e lamentela. Scegline uno.
  not-ratings: “{column}” non contiene voti da 1 a 5 o da 0 a 10. Scegli un'altra colonna, o nessuna.
  not-dates: “{column}” non contiene date. Scegli un'altra colonna, o nessuna.
  not-groups: “{column}” ha troppi valori diversi per farne dei gruppi. Scegli un'altra colonna, o nessuna.
  date-order: In “{column}”, {value} ha prima il giorno o il mese? Senza la risposta non ci sono andamenti.
  mixed-date-order: “{column}” ha prima il giorno in {day_first} e prima il mese in {month_first}. Qual è la regola? Le date che non la seguono contano come vuote.
  index-failed: Non è stato possibile finire la lettura. Forse il disco del server è pieno.
  nothing-read: Non è stata letta ancora nessuna recensione. Carica un file, o riprendi la lettura.
  no-themes: Non ci sono due recensioni che dicano la stessa cosa, quindi non ci sono temi. Controlla la colonna, o aggiungine di tuoi.
  theme-gone: Quel tema non c'è più. Sceglilo di nuovo dall'elenco.
  no-query: Non c'è nessun tema. Scrivi una frase breve, come “La camera è pulita”.
  query-empty: Scrivi una frase breve, come “La camera è pulita”.
  query-not-text: Non è un testo semplice. Riscrivi la frase.
  query-unnamed: Dai al tema un nome breve.
  query-twice: C'è già un tema chiamato “{name}”. Scegli un altro nome, o uniscili.
  query-too-long: Supera i {limit} caratteri. Scrivi una frase breve.
  query-bad-word: Non posso cercare “{word}”. Scrivi una parola, con l'eventuale * all'inizio o alla fine.
  wording-too-long: La frase è troppo lunga per il modello. Accorciala.
  too-many-wordings: “{name}” ha più di {limit} formulazioni. Tieni le migliori.
  too-many-queries: I temi possono essere al massimo {limit}. Prima togline qualcuno.
  too-many-skipped: Hai saltato troppe recensioni. Ricarica la pagina per ricominciare il giro.
  bad-queries: Il file delle domande contiene un errore ({name}{where}{file} {line}). Correggilo, o scaricalo di nuovo.
  queries-no-column: '{file} non contiene né temi né risposte. Se contiene recensioni, caricalo in cima alla pagina.'
  not-work: '{file} non è un lavoro salvato. Scegli un file di “Salva il mio lavoro”, “Le tue domande” o “Le tue risposte”.'
  bad-answers: Ogni riga di {file} deve avere un tema sotto “query”, una recensione sotto “text” e sì o no sotto “match”.
  no-answers: '{file} non ha risposte. Scrivi sì o no sotto “match” e salvalo.'
  only-yeses: “{query}” ha solo sì e celle vuote, e una cella vuota non è un no. Scrivi no dove la recensione non conferma.
  checks-damaged: Il testo di {count} recensioni verificate è stato cambiato. Modifica il tema, dimentica le risposte e verifica di nuovo.
  newer-work: Questo lavoro è stato salvato da un tf-nli più recente. Chiedi a chi gestisce l'app di aggiornarla.
  old-work-damaged: Il lavoro che una versione precedente teneva in questo browser è danneggiato, ed è stato lasciato com'è.
  too-many-for-excel: Le righe sono troppe per Excel. Scarica il CSV.
  two-sentences: Scrivi tutte e due le frasi.
  pair-too-long: Supera i {limit} caratteri. Caricalo come file.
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
