"""Read the owner's name, position, affiliation and identifiers from a homepage."""

from byline.documents.profiles.profile import Profile, ProfileDetail, read_profile

__all__ = ["Profile", "ProfileDetail", "read_profile"]
