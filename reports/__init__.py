"""Pages, sheets and mail bodies, drawn from the records handed in. Mail is in `reports.mail`."""

from .index import write_index
from .page import remove_report, write_report
from .paths import report_path
from .sheets import change_row

__all__ = ["change_row", "remove_report", "report_path", "write_index", "write_report"]
