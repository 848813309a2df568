# Questions for recensioni.csv, whose reviews and hotels are invented (model-written).
# Each is a name, then a statement that a review may agree with, or several wordings of it.
pulizia: La camera è pulita
personale: Il personale è gentile
colazione: La colazione è buona
rumore:
  - La camera è rumorosa
  - Di notte c'è molto rumore
prezzo alto: Ho pagato troppo
wifi scadente: Il wifi funziona male
