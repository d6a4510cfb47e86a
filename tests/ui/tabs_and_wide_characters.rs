pub fn greet() -> u32 {
	let 名前 = "世界"; let größe: u32 = 名前;
		let _e = ("é🦀",	missing);
	größe
}
