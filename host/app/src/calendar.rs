//! Dates and lengths of time, as people read them.

use std::time::SystemTime;

/// Seconds since 1970.
pub(crate) fn now() -> u64 {
    SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_secs()
}

/// Seconds as `H:MM:SS`.
pub(crate) fn hours(seconds: u64) -> String {
    format!("{}:{:02}:{:02}", seconds / 3600, seconds / 60 % 60, seconds % 60)
}

/// Seconds since 1970 as a date and time, in UTC.
pub(crate) fn date(seconds: u64) -> String {
    const DAYS_IN_400_YEARS: u64 = 146_097;
    let (days, minutes) = (seconds / 86_400, seconds / 60 % 1440);
    let (mut year, mut month, mut day) = (1970 + days / DAYS_IN_400_YEARS * 400, 0, days % DAYS_IN_400_YEARS);
    loop {
        let is_leap = year.is_multiple_of(4) && (!year.is_multiple_of(100) || year.is_multiple_of(400));
        let length = [31, 28 + u64::from(is_leap), 31, 30, 31, 30, 31, 31, 30, 31, 30, 31][month];
        if day < length {
            return format!("{year}-{:02}-{:02} {:02}:{:02}", month + 1, day + 1, minutes / 60, minutes % 60);
        }
        (day, year, month) = (day - length, year + u64::from(month == 11), (month + 1) % 12);
    }
}
