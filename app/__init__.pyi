from .components import Controls as Controls
from .components import Figure as Figure
from .components import show as show
from .server.session import explainer as explainer
from .state import State as State
