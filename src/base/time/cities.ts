/**
 * Well-known places by time zone. Intl names a zone after its country or after one city, so it has no
 * Beijing, 东京 or San Francisco. Each entry is "English/Simplified/Traditional", then any other names.
 */
const PLACES: Record<string, string> = {
  "Asia/Shanghai": `Beijing/北京/北京/Peking, Shanghai/上海/上海, Guangzhou/广州/廣州, Shenzhen/深圳/深圳,
    Chengdu/成都/成都, Chongqing/重庆/重慶, Hangzhou/杭州/杭州, Nanjing/南京/南京, Wuhan/武汉/武漢,
    Tianjin/天津/天津, Xi'an/西安/西安, Suzhou/苏州/蘇州, Changsha/长沙/長沙, Zhengzhou/郑州/鄭州,
    Qingdao/青岛/青島, Xiamen/厦门/廈門, Shenyang/沈阳/瀋陽, Harbin/哈尔滨/哈爾濱, Kunming/昆明/昆明,
    Dalian/大连/大連, Jinan/济南/濟南, Fuzhou/福州/福州, Hefei/合肥/合肥, China/中国/中國/中国大陆/中國大陸/PRC`,
  "Asia/Taipei": `Taipei/台北/台北/臺北, Kaohsiung/高雄/高雄, Taichung/台中/台中/臺中, Tainan/台南/台南/臺南,
    Hsinchu/新竹/新竹, Taoyuan/桃园/桃園, New Taipei/新北/新北, Taiwan/台湾/台灣/臺灣`,
  "Asia/Hong_Kong": "Hong Kong/香港/香港/HKT",
  "Asia/Macau": "Macau/澳门/澳門/Macao",
  "Asia/Singapore": "Singapore/新加坡/新加坡/SGT",
  "Asia/Kuala_Lumpur": "Kuala Lumpur/吉隆坡/吉隆坡, Malaysia/马来西亚/馬來西亞",
  "Asia/Tokyo": "Tokyo/东京/東京/JST, Osaka/大阪/大阪, Kyoto/京都/京都",
  "Asia/Seoul": "Seoul/首尔/首爾/KST, Korea/韩国/韓國",
  "America/New_York": `New York/纽约/紐約/NYC, Washington/华盛顿/華盛頓/Washington DC, Boston/波士顿/波士頓,
    Miami/迈阿密/邁阿密, Atlanta/亚特兰大/亞特蘭大, Philadelphia/费城/費城,
    Eastern/美东/美東/美国东部/美國東部/北美东部/US Eastern/ET/EST/EDT`,
  "America/Los_Angeles": `Los Angeles/洛杉矶/洛杉磯/LA, San Francisco/旧金山/舊金山/三藩市, Seattle/西雅图/西雅圖,
    Las Vegas/拉斯维加斯/拉斯維加斯, California/加州/加州,
    Pacific/美西/美西/太平洋/美国西部/美國西部/北美太平洋/US Pacific/PT/PST/PDT`,
  "America/Chicago": `Chicago/芝加哥/芝加哥, Houston/休斯敦/休士頓/休斯顿, Dallas/达拉斯/達拉斯,
    Central/美国中部/美國中部/北美中部/US Central/CT/CDT`,
  "America/Denver": "Denver/丹佛/丹佛, Mountain/美国山区/美國山區/北美山区/MT/MST/MDT",
  "America/Toronto": "Toronto/多伦多/多倫多, Montreal/蒙特利尔/蒙特婁, Ottawa/渥太华/渥太華",
  "America/Vancouver": "Vancouver/温哥华/溫哥華",
  "Europe/London": "London/伦敦/倫敦/UK/England/British/British Summer/BST",
  "Europe/Paris": "Paris/巴黎/巴黎, Central European/中欧/中歐/CET/CEST",
  "Europe/Berlin": "Berlin/柏林/柏林, Munich/慕尼黑/慕尼黑, Frankfurt/法兰克福/法蘭克福, Germany/德国/德國",
  "Europe/Moscow": "Moscow/莫斯科/莫斯科/MSK",
  "Australia/Sydney": "Sydney/悉尼/雪梨/AEST/AEDT, Canberra/堪培拉/坎培拉",
  "Australia/Melbourne": "Melbourne/墨尔本/墨爾本",
  "Pacific/Auckland": "Auckland/奥克兰/奧克蘭, Wellington/惠灵顿/威靈頓, New Zealand/新西兰/紐西蘭",
  "Asia/Bangkok": "Bangkok/曼谷/曼谷",
  "Asia/Kolkata": "New Delhi/新德里/新德里/Delhi, Mumbai/孟买/孟買, Bengaluru/班加罗尔/邦加羅爾/Bangalore",
  "Asia/Dubai": "Dubai/迪拜/杜拜",
  UTC: "UTC/协调世界时/世界協調時間/GMT/Z/Greenwich Mean/Coordinated Universal/格林尼治/格林威治",
  "Asia/Ho_Chi_Minh": "Ho Chi Minh City/胡志明市/胡志明市/Saigon, Hanoi/河内/河內",
  "Asia/Manila": "Manila/马尼拉/馬尼拉",
  "Asia/Jakarta": "Jakarta/雅加达/雅加達",
  "Europe/Rome": "Rome/罗马/羅馬, Milan/米兰/米蘭",
  "Europe/Madrid": "Madrid/马德里/馬德里, Barcelona/巴塞罗那/巴塞隆納, Spain/西班牙/西班牙",
  "Europe/Lisbon": "Lisbon/里斯本/里斯本, Portugal/葡萄牙/葡萄牙",
  "Europe/Amsterdam": "Amsterdam/阿姆斯特丹/阿姆斯特丹",
  "Europe/Zurich": "Zurich/苏黎世/蘇黎世, Geneva/日内瓦/日內瓦",
  "Europe/Vienna": "Vienna/维也纳/維也納",
  "Europe/Stockholm": "Stockholm/斯德哥尔摩/斯德哥爾摩",
  "Europe/Dublin": "Dublin/都柏林/都柏林",
  "Europe/Istanbul": "Istanbul/伊斯坦布尔/伊斯坦堡",
  "Africa/Cairo": "Cairo/开罗/開羅",
  "Pacific/Honolulu": "Honolulu/檀香山/檀香山, Hawaii/夏威夷/夏威夷",
};

interface KnownPlace {
  zone: string;
  /** English, Simplified and Traditional come first, in the order of LOCALES. */
  names: string[];
}

/** The most asked-for zones come first. */
export function knownPlaces(): KnownPlace[] {
  return Object.entries(PLACES).flatMap(([zone, places]) =>
    places.split(",").map((place) => ({ zone, names: place.trim().split("/") })),
  );
}
