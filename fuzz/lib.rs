/// Cuts an input into files at each `<<<>>>`.
pub fn split<const FILES: usize>(mut data: &[u8]) -> [&[u8]; FILES] {
    const MARK: &[u8] = b"<<<>>>";
    std::array::from_fn(|_| {
        let (file, rest) = data.split_at(
            data.windows(MARK.len())
                .position(|bytes| bytes == MARK)
                .unwrap_or(data.len()),
        );
        data = rest.get(MARK.len()..).unwrap_or_default();
        file
    })
}
