"""Pictures of roles and relations, as HTML with no scripts and no outside resources."""

from .picture import Picture, page, render

__all__ = ["Picture", "page", "render"]
