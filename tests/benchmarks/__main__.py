import platform
import sys
from importlib import import_module

print(platform.python_implementation(), platform.python_version(), platform.machine())
for section in sys.argv[1:] or [
    "fit",
    "predict",
    "process",
    "export",
    "tools",
    "readings",
    "audit",
    "parallel",
    "growth",
]:
    import_module(f".{section}", __package__).main()
