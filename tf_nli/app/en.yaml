name: English
tagline: Write a sentence, and see which reviews agree with it.
reviews_tab: Ask the reviews
pair_tab: Try two sentences
upload: Upload your reviews (Excel, CSV or text, up to {} MB)
sample: Try it with sample reviews
column: Which column holds the reviews?
start: Read the reviews
resume: Go on reading
stop: Stop
rows: "Rows: {}"
preview: "The first reviews:"
reading: Reading the reviews
minutes_left: about {} min left
almost: under a minute left
stopped: Stopped. What was read is kept.
partial: For now, the answers come from {} rows in {}, drawn at random.
question: Your question, as a sentence that a customer might write
question_example: I paid too much
ask: Ask
ready_made: "Ready-made questions:"
remove: Remove
waiting: Waiting for reviews
wording: Another way to say it
add: Add
by: Break down by
nothing: (nothing)
largest: The {} largest of {} groups. The Excel file has them all.
unsure: Check the share
how_to_check: Answer a few reviews under “Check the share”.
counted_only: These are the model's counts, unchecked. The Excel file has each group's range once you have checked.
answered: Your answers
unsure_note: These are drawn at random. Each answer narrows the share's range, and improves the results for all the other reviews.
agrees: Does it agree?
"yes": "Yes"
"no": "No"
sure: "{} sure"
yours: Your answer
none: There are no reviews here.
previous: Previous
next: Next
more: Show me more
range: "{}–{} of {}"
download_xlsx: Results for Excel
download_csv: Results as CSV
download_questions: Your questions
download_labels: Your answers
download: "Download:"
premise: What someone wrote
premise_example: 200 euros a night for such a small room is robbery.
hypothesis: The sentence to check
hypothesis_example: I paid too much
compare: Compare
caveat: A model reads the reviews, and it makes mistakes. Read a few before you rely on a number.
bad_file: This file could not be read. Try an Excel (.xlsx) or CSV file with one review in each row.
no_column: Choose the column that holds the reviews.
empty_column: That column has no text. Choose another.
bad_question: Write one short sentence, such as “The room is clean”.
too_many: That is too many questions at once. Remove some first.
bad_groups: That column cannot be used for a breakdown. Choose another.
nothing_yet: There is nothing to download yet. Read some reviews and ask a question first.
index_failed: The reviews could not be read to the end. The server's disk may be full.
two_sentences: Write both sentences.
failed: Something went wrong. Your questions and answers are safe; please try again.
sets:
  Hotels:
    Dirt: [The room is dirty, The bathroom is not clean]
    Noise: [The room is noisy]
    Kind staff: [The staff are friendly]
    Good breakfast: [The breakfast is good]
    Good location: [The location is convenient]
    High price: [It is too expensive]
  Restaurants:
    Good food: [The food is delicious]
    Slow service: [The service is slow, We waited a long time]
    Rude staff: [The waiters are rude]
    Nice place: [The atmosphere is pleasant]
    Small portions: [The portions are small]
    High bill: [The bill is too high]
  Online shops:
    Late delivery: [The delivery was late]
    Damaged: [The item arrived damaged]
    Good quality: [The product is of good quality]
    Not as described: [The item is not as described]
    Poor support: [Customer service is unhelpful]
    Good value: [It is good value for money]
