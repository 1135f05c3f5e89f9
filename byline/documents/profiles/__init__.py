"""A homepage in, its owner's name, post and identifiers out."""

from byline.documents.profiles.profile import Profile, ProfileDetail
from byline.documents.profiles.read import read_profile

__all__ = ["Profile", "ProfileDetail", "read_profile"]
