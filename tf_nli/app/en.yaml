name: English
language: Language
notices: Messages
themes: Themes
pair_tab: Try two sentences
tagline: What do your customers say?
steps: Upload your reviews or survey answers. You get their themes, you check the ones that matter with a few yes or no answers, and you download the report.
upload: Upload your reviews
formats: Excel, CSV or text, up to {limit} MB. You can also drop the file here.
sample: Try it with sample reviews
sample_name: the sample
other_file: Upload another file
opening: Opening {file}…
upload_again: Upload {file} again to see its figures. Your themes and answers are all here.
change: change
sheets: Sheets
all_sheets: Read all of these
which_text: Which columns hold the reviews?
role_: Not read
role_text: Reviews
role_praise: What they liked
role_complaint: What they disliked
column_rating: Rating
column_date: Date
column_by: Groups
column_date_order: Order of dates
column_header_row: Row with the column names
column_encoding: Encoding
column_quoting: Quotation marks
no_column: (none)
detected: As the file shows
dmy: Day first (31/12)
mdy: Month first (12/31)
is_name: It is the column's name
is_review: It is a review
file_details: If the table looks wrong
no_header: There is none
quotes_are_text: They are ordinary text
reading: Reading the reviews.
minutes_left: About {minutes} min left.
almost: Under a minute left.
stopped: Stopped. What was read is kept.
partial: For now, the figures come from {rows} rows in {total}, drawn at random.
stop: Stop
resume: Go on reading
question: Add a theme, as a sentence that a customer might write
question_example: I paid too much
ask: Ask
open_question: 'The themes answer an open question: here is what people complain of and praise. To count something else, write it as a sentence, such as “I paid too much”.'
topic: 'This counts the reviews that mention it ({words}), whether for good or ill. To count the praise or the complaint, choose a sentence:'
mentions: mentions
themes_title: What the reviews say
waiting: Waiting for the reviews.
searching: Looking for the themes…
first_themes: These first themes come from a sample. Unless you work on them, they are found again once all is read.
unchecked_note: An unchecked share is the model's count, and may be far off. Open a theme and press “Check the share”.
how_to_check: To check a share, open its theme in the app, press “Check the share”, and download this again.
kinds_complaint: Complaints
kinds_praise: Praise
kinds_request: Requests
kinds_other: Other themes
kind: Kind
kind_complaint: Complaint
kind_praise: Praise
kind_request: Request
kind_other: Other
new_theme: new
more_themes: Find more themes
ready_made: 'Ready-made:'
removed: Removed themes
restore: Bring back
unchecked: unchecked
range: from {low} to {high}
checks: '95% range; checks: {count}'
rising: rising
falling: falling
higher: higher than the rest
lower: lower than the rest
rating_gap: rating {gap} against the rest
counting: Counting…
back: ← All themes
asked_as: 'Asked as:'
by_month: By month
by_group: By {column}
thin: A pale bar has too few reviews to rely on. Press any bar for its reviews.
of_reviews: of {count} reviews
or: or
blank: (blank)
largest: '{count} of {total} groups: the outliers and the largest. The Excel file has them all.'
association: Ratings show what goes with a theme, not what it causes.
counts_title: The model's count
counts: 'Agree: {entailment}. Disagree: {contradiction}. Silent: {neutral}.'
only_noes: No answer is a yes yet. Search the reviews below for a word and answer Yes to one that fits, or reword the theme.
reviews: Reviews
review: Review
which_reviews: Which reviews
label_entailment: Those that agree
label_contradiction: Those that disagree
label_neutral: Those that are silent
label_answered: Those you answered
label_all: All
model_entailment: Counted.
model_contradiction: Counted as disagreeing.
model_neutral: Not counted.
agrees: Does it agree?
search_title: Search the reviews
search_word: A word to find
search: Search
found: 'Reviews: {count}'
drop_filter: Remove the filter {name}
more: Show me more
check: Check the share
check_later: You can check once all is read. To check the sample now, stop the reading on the first screen.
check_note: These are drawn at random. Two or three dozen answers give a useful range.
check_question: Does this review say “{statement}”?
drawing: Drawing a review…
all_checked: No review is left to check.
'yes': 'Yes'
'no': 'No'
skip: Skip
undo: Undo
done: Done
keys: 'Keys: Y yes, N no, → skip, ← undo, Esc done.'
edit: Edit or merge
theme_name: Name
wordings: Ways in which a customer might say it, one a line
words_to_find: Words to find, one a line
forget: The meaning has changed, so forget my answers
save: Save
saved: Saved.
cancel: Cancel
merge_with: Or merge it with another theme
merge: Merge
merged: Merged. The joint theme needs checks of its own.
remove: Remove
was_removed: Removed “{name}”.
dismiss: Close
take: Your results and your work
download_report: Download the report
download_xlsx: Results for Excel
download_csv: Results as CSV
download_questions: Your questions
download_labels: Your answers
preparing: Preparing the file…
kept: Your themes, answers and choices stay in this browser. Save them to go on in another.
save_work: Save my work
load_work: Load saved work
loaded: 'Loaded. Themes: {questions}; answers: {answers}.'
clear: Clear my work
sign_out: Sign out
clear_warning: Your themes, answers and choices are deleted from this browser, and your files from the server. Save your work first if you want it back.
clear_all: Clear everything
login: Sign in
login_again: Your sign-in has expired. Give the password to go on from where you were.
password: Password
enter: Enter
lost: The server does not answer. Your work is safe, and the page goes on as soon as it is back.
unsaved: This browser cannot store your work. Press “Save my work” before you close the page.
premise: What someone wrote
premise_example: 200 euros a night for such a small room is robbery.
hypothesis: The sentence to check
compare: Compare
verdict_entailment: It agrees ({sure}% sure)
verdict_contradiction: It disagrees ({sure}% sure)
verdict_neutral: It is silent ({sure}% sure)
caveat: A model reads the reviews, and it makes mistakes. Read a few before you rely on a number.
errors:
  failed: Something went wrong. Your themes and answers are safe; please try again.
  wrong-password: That is not the password.
  too-large: That is over the limit of {limit} MB. Keep only the columns that you need, or split the file.
  proxy-limit: The server in front of the app refuses so large a file. Ask whoever runs it to raise the limit.
  unreadable: '{file} cannot be opened. Close it in other programs, and try again.'
  empty: '{file} is empty. Check that it was saved in full.'
  no-rows: '{file} has no rows below its column names. If its only row is a review, say below that it has no names.'
  not-a-table: '{file} is not a table. Save it as Excel (.xlsx) or CSV, with a review in each row.'
  damaged: '{file} is damaged or incomplete. Export it again.'
  unreadable-workbook: '{file} is damaged or has a password. Open it, and save it again as a plain .xlsx.'
  bad-json: '{file} is not valid JSON at line {line}. Export it again, or as CSV.'
  several-lists: '{file} holds several lists ({lists}). Export only the reviews, as CSV or Excel.'
  several-sheets: 'There may be reviews on several sheets: {sheets}. Which shall I read?'
  no-sheet: Tick at least one sheet.
  header-unclear: The file begins with “{text}”. Is that the column's name, or a review?
  no-header: I cannot find the column names of {file}. Choose their row below.
  long-row: Line {line} of {file} has {cells} cells where {expected} are expected. Choose the row of column names below, or save the file as Excel.
  bad-quote: A quotation mark on line {line} of {file} does not close. Say below that they are ordinary text, or save the file as Excel.
  bad-encoding: Line {line} of {file} is not valid {encoding}. Choose the encoding below, or save the file as CSV UTF-8.
  mixed-encodings: '{file} mixes two encodings, so its accents would be misread. Save each part as CSV UTF-8, or choose one below.'
  cell-too-long: '{file}: a cell has over {limit} characters. Shorten it.'
  line-too-long: '{file}: a row has over {limit} characters. Check that the file is a table.'
  too-many-columns: '{file} has over {limit} columns. Keep those that you need.'
  too-many-rows: '{file} has over {limit} rows. Split it.'
  too-deep: '{file} is nested too deeply. Export it as a flat table.'
  too-many-values: '{file} has over {limit} values. Export it as CSV.'
  too-sparse: '{file} spans a huge area of empty cells. Delete the stray cells far from the table.'
  too-packed: '{file} expands to over {limit} MB. Save it as CSV.'
  no-text-column: Which column holds the reviews? Choose it below.
  several-text-columns: 'Several columns hold text: {columns}. Choose below which to read.'
  no-text: There is no text in “{chosen}” of {file}, only numbers, dates or blanks. Choose the column of reviews below.
  no-column: This file has no column “{column}”. Choose another below.
  two-roles: “{column}” cannot be both praise and complaint. Choose one.
  not-ratings: “{column}” holds no ratings from 1 to 5 or 0 to 10. Choose another column, or none.
  not-dates: “{column}” holds no dates. Choose another column, or none.
  not-groups: “{column}” has too many different values to group by. Choose another column, or none.
  date-order: Does {value} in “{column}” have the day or the month first? There are no trends until you say.
  mixed-date-order: “{column}” has the day first in {day_first} and the month first in {month_first}. Which is the rule? Dates that break it count as blank.
  index-failed: The reviews could not be read to the end. The server's disk may be full.
  nothing-read: No review has been read yet. Upload a file, or go on reading.
  no-themes: No two of these reviews say the same thing, so they have no themes. Check the column, or add your own.
  theme-gone: That theme is no longer here. Choose it again from the list.
  no-query: There is no theme there. Write one short sentence, such as “The room is clean”.
  query-empty: Write one short sentence, such as “The room is clean”.
  query-not-text: That is not plain text. Type the sentence again.
  query-unnamed: Give the theme a short name.
  query-twice: There is already a theme called “{name}”. Choose another name, or merge the two.
  query-too-long: That is over {limit} characters. Write one short sentence.
  query-bad-word: I cannot look for “{word}”. Give a word, with any * at its start or end.
  wording-too-long: That sentence is too long for the model. Shorten it.
  too-many-wordings: “{name}” has over {limit} wordings. Keep the best few.
  too-many-queries: There can be at most {limit} themes. Remove some first.
  too-many-skipped: Too many reviews were skipped. Reload the page to start the round again.
  bad-queries: The file of questions has a mistake ({name}{where}{file} {line}). Mend it, or download it again.
  queries-no-column: '{file} holds neither themes nor answers. If it holds reviews, upload it at the top of the page.'
  not-work: '{file} is not saved work. Choose a file from “Save my work”, “Your questions” or “Your answers”.'
  bad-answers: Each row of {file} needs a theme under “query”, a review under “text”, and yes or no under “match”.
  no-answers: '{file} has no answers. Put yes or no under “match”, and save it.'
  only-yeses: “{query}” has only yeses and blanks, and a blank is not a no. Put no where the review does not agree.
  checks-damaged: The texts of {count} reviews that you checked were changed. Edit the theme, forget its answers, and check again.
  newer-work: This work was saved by a newer tf-nli. Ask whoever runs the app to update it.
  old-work-damaged: The work that an earlier version kept in this browser is damaged, and was left as it is.
  too-many-for-excel: There are too many rows for Excel. Download the CSV.
  two-sentences: Write both sentences.
  pair-too-long: That is over {limit} characters. Upload it as a file.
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
