"""A copy of the finished demo, to change at will."""

import shutil

from tests.support.installation import Installation


def copy_of_demo(demo_folder, folder):
    demo = Installation(folder)
    shutil.copytree(demo_folder, folder, dirs_exist_ok=True)
    demo.database, demo.reports = folder / "demo.db", folder / "reports"
    return demo
