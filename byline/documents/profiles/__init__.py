"""A homepage in, its owner's name, post and identifiers out."""

from byline.documents.profiles.profile import Profile, ProfileDetail, read_profile

__all__ = ["Profile", "ProfileDetail", "read_profile"]
