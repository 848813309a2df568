# The page's own phrases. A pair is the singular and the plural.
months: Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec
stars: stars
points: points
reviews: ["{} review with text", "{} reviews with text"]
mean: average rating {} out of {}
sample: a random sample of {} rows in {}
few: There are few reviews, so one more or less moves a share a lot.
all_unchecked: These shares are a model's count. Nobody has checked them yet, and they may be far off.
some_unchecked: ["{} share in {} is a model's count that nobody has checked yet, and may be far off.",
  "{} shares in {} are a model's count that nobody has checked yet, and may be far off."]
all_checked: Every share has been checked on reviews drawn at random, and has its 95% range.
how: How to check them

top_complaint: Top complaint
top_praise: Top praise
top_other: Most often said
costliest: Weighs most on the rating
rising: Rising
of_reviews: of reviews
about: about {} in {}
checked: checked
cost: "{} on the average"
their_rating: Those who say it give {}/{}
no_complaint: No complaint was found among these themes.
no_praise: No praise was found among these themes.
no_cost: No theme clearly goes with a lower rating.
no_rise: No theme is rising by more than chance.
short_period: It takes three months of reviews to tell.

complaint_list: What people complain of
praise_list: What people praise
request_list: What people ask for
other_list: What else they say
only_list: What people say
verdict: "{} (overall verdict)"
on_rating: weight on the rating
legend: Each bar is a share of the {}. A review can count under several themes.
legend_rating: The weight is how much of the average rating goes with the theme.
legend_unchecked: "*\_Unchecked: the model's count."
legend_checked: The thin line is the 95% range.

details: Theme by theme
theme: Theme
between: between {} and {}
counted: The model counts {} of {}.
ratings_unchecked: The ratings below rest on that count.
checks: ["Corrected with {} check.", "Corrected with {} checks."]
asked_as: "Asked as:"
their_mean: Their average rating
gap: Against the other reviews
impact: On the overall average
from_to: "{} to {}"
in_their_words: In their words
no_quotes: No review to quote.
rated: rated {}/{}
of: of {}
some_groups: The largest and the most unusual of {} groups.
over_time: Over time
quarter: Q{} {}
steady: No clear change
hollow: A hollow point is a period with fewer than 20 reviews.
figures: All the figures
opposite: ["{} review says the opposite (unchecked)", "{} reviews say the opposite (unchecked)"]

method: How to read these figures
method_base: The base
columns: "Columns read: {}."
text_column: text from “{}”
rating_column: ratings from “{}”
date_column: dates from “{}”
group_column: groups from “{}”
method_model: The reading
model: A language model read each review and judged whether it says each theme. It makes mistakes,
  so read the quotes before you rely on a number. A review that says both a thing and its opposite
  counts as saying it.
method_checks: Checks
ranges: A checked share is corrected with a person's yes or no on reviews drawn at random. Its range
  holds the true share of these reviews about 95 times in 100.
method_rating: Ratings
rating: A theme's weight is the overall average less that of the reviews that do not say it. Themes
  overlap, so the weights do not add up. The 95% ranges in brackets allow for the model's mistakes
  only once a theme is checked.
method_comparisons: Differences
comparisons: A group is marked higher or lower, and a theme rising or falling, only where chance is
  an unlikely reason.
