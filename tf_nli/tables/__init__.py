"""Reading and writing users' files. Nothing here knows of models."""

from tf_nli.tables.cells import match_key as match_key
from tf_nli.tables.cells import terminal_safe as terminal_safe
from tf_nli.tables.dates import find_date_column as find_date_column
from tf_nli.tables.options import ReadOptions as ReadOptions
from tf_nli.tables.output import check_output as check_output
from tf_nli.tables.reading import read_table as read_table
from tf_nli.tables.reading import read_tables as read_tables
from tf_nli.tables.source import read_text as read_text
from tf_nli.tables.table import Privacy as Privacy
from tf_nli.tables.table import Table as Table
from tf_nli.tables.text_column import find_text_column as find_text_column
from tf_nli.tables.write_xlsx import write_workbook as write_workbook
from tf_nli.tables.writing import write_table as write_table
