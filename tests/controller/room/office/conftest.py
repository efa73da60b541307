from tests.controller.room.office.offices import certificate, guarded, in_rome, office, played

__all__ = ["certificate", "guarded", "in_rome", "office", "played"]
