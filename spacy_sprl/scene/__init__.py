"""From relations to a scene: what is where at the end of a text, who went where, and what it tells one to do."""

from .entities import Entity
from .facts import Fact
from .itinerary import Leg
from .plan import Action, Step
from .scene import Scene

__all__ = ["Action", "Entity", "Fact", "Leg", "Scene", "Step"]
