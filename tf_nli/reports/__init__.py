"""A summary as terminal text, a workbook or a page. Nothing here computes."""
