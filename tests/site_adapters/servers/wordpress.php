<?php
// Installs WordPress and publishes posts.json, a page and a post behind a password.
define("WP_INSTALLING", true);
function wp_new_blog_notification() {}
require "www/blog/wp-load.php";
require ABSPATH . "wp-admin/includes/upgrade.php";

wp_install("Harbour log", "mara", "mara@example.com", true, "", "harbour-test-pass");
wp_delete_post(1, true);
wp_delete_post(2, true);
wp_update_user(["ID" => 1, "display_name" => "Mara Lind"]);
update_option("show_avatars", 0);
update_option("timezone_string", "Europe/Oslo");
$wp_rewrite->set_permalink_structure("/%postname%/");
delete_option("rewrite_rules");
$guest = wp_insert_user(["user_login" => "ivo", "user_pass" => "harbour-test-pass", "display_name" => "Ivo Brandt"]);
$categories = ["boats" => wp_create_category("Boats"), "tides" => wp_create_category("Tides")];
$spring_tides = wp_create_category("Spring tides", $categories["tides"]);

function upload($name) {
    copy("uploads/$name", "upload.tmp");
    return media_handle_sideload(["name" => $name, "tmp_name" => "upload.tmp"]);
}

foreach (json_decode(file_get_contents("posts.json")) as $number => $post) {
    $body = "<p>" . implode("</p><p>", $post->paragraphs) . "</p>";
    $featured = [];
    if ($post->picture) {  // in turn as a gallery, an editor's block and the featured picture
        $id = upload($post->picture);
        $large = wp_get_attachment_image_url($id, "large");
        match ($number % 3) {
            0 => $body .= "[gallery ids=\"$id\"]",
            1 => $featured = ["_thumbnail_id" => $id],
            2 => $body .= "<figure><img src=\"$large\" class=\"wp-image-$id\"><figcaption>The quay</figcaption></figure>",
        };
    }
    if ($post->pdf) {
        $body .= '<p><a href="' . wp_get_attachment_url(upload($post->pdf)) . '">The report</a></p>';
    }
    $id = wp_insert_post([
        "post_title" => $post->title, "post_name" => $post->slug, "post_content" => $body, "post_status" => "publish",
        "post_date" => get_date_from_gmt($post->time), "post_author" => $number % 10 == 5 ? $guest : 1,
        "post_category" => [$number % 8 == 0 ? $spring_tides : $categories[$post->tag]],
        "tags_input" => $post->pdf ? ["reports"] : [], "meta_input" => $featured,
    ]);
    if ($number == 3) stick_post($id);
}
$published = ["post_status" => "publish", "post_author" => 1];
wp_insert_post($published + ["post_type" => "page", "post_title" => "About", "post_content" => "<p>We keep the log.</p>"]);
wp_insert_post($published + ["post_title" => "Locked", "post_content" => "<p>For members.</p>", "post_password" => "open"]);
