"""The RFID readers' drivers."""
