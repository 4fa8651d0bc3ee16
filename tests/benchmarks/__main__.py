import platform
import sys
import warnings
from importlib import import_module

warnings.filterwarnings("ignore", "Some inputs do not have OOB")  # scikit-learn, with few trees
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
