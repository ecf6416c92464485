from ._errors import InputError as InputError
from ._errors import KikiwakeError as KikiwakeError
from ._errors import KikiwakeWarning as KikiwakeWarning
from ._errors import UnreadableError as UnreadableError
