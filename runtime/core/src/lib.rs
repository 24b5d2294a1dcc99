//! Event logs, call trees and the life cycle of a measurement.
